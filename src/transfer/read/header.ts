import { splitterFor } from './cells.ts';
import { columnsOf, type Columns } from './columns.ts';
import { unreadable } from './text.ts';

export const DELIMITERS = [',', ';', '\t', '|'];
export const MAX_HEADER_LENGTH = 2 ** 13;

export interface Header {
  line: number;
  delimiter: string;
  names: string[];
  columns: Columns;
}

const SPLITTERS = DELIMITERS.map((delimiter) => [delimiter, splitterFor(delimiter)] as const);

/** The line that names the most fields, if any names a destination. */
export function findHeader(lines: string[]): Header | undefined {
  let best: Header | undefined;
  lines.forEach((text, at) => {
    if (text.includes('://')) return;
    for (const [delimiter, split] of SPLITTERS) {
      const names = split(text);
      // Names are compared without punctuation, so `url;` would pass for one under the wrong separator.
      if (typeof names === 'string' || (names.length === 1 && /[,;\t|]/.test(text))) continue;
      const columns = columnsOf(names.map((name) => name.trim()));
      if (columns && columns.places.length > (best?.columns.places.length ?? 0))
        best = { line: at + 1, delimiter, names, columns };
    }
  });
  return best;
}

/** Not the names themselves, as Bitly's hold the day of the export. */
const layoutOf = ({ delimiter, columns }: Header) => [delimiter, columns.places, columns.unread.length].join();

/** A row that lacks its URL can hold a word such as "Website", and a list can have a heading. */
function isSurelyHeader({ names, delimiter, columns }: Header, first: Header | undefined): boolean {
  if (names.length === 1 && (first?.names.length ?? 1) === 1) return false;
  const lacksUrl = first?.delimiter === delimiter && names[first.columns.places[0]![1]]?.trim() === '';
  return !lacksUrl && (columns.places.length > 1 || /url/i.test(names[columns.places[0]![1]]!));
}

/**
 * Whether a line repeats the header, as where files were joined. Another header refuses the file: under the first, its
 * rows would be misread, and a password could become a title.
 */
export function repeatsHeader(text: string, line: number, first: Header | undefined): boolean {
  const next = text.length <= MAX_HEADER_LENGTH && findHeader([text]);
  if (!next) return false;
  if (first && layoutOf(next) === layoutOf(first)) return true;
  if (!isSurelyHeader(next, first)) return false;
  throw unreadable(`Line ${line} starts a second table, with other columns. Import each table as a file of its own.`);
}
