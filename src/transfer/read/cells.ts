import Papa from 'papaparse';

/** Gives a row's cells, or says that a quotation mark is still open or out of place. */
export function splitterFor(delimiter: string): (text: string) => string[] | 'open' | 'stray' {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  // People type a space after the separator, which would make a quotation mark after it plain text.
  const spaceBeforeQuote = new RegExp(`("[^"]*")|(^|[${delimiter}]) +(?=")`, 'g');
  return (text) => {
    if (!text.includes('"')) return text.split(delimiter);
    const tidy = text.includes(' "') ? text.replace(spaceBeforeQuote, '$1$2') : text;
    const { data, errors } = parser.parse(tidy.trimEnd(), 0, false) as Papa.ParseResult<string[]>;
    if (errors.length === 0 && data.length === 1) return data[0]!;
    return errors[0]?.code === 'MissingQuotes' ? 'open' : 'stray';
  };
}
