import { detached } from '../../platform/text.ts';
import { undefused } from '../spreadsheet.ts';
import { splitterFor } from './cells.ts';
import { unreadNote } from './columns.ts';
import { DELIMITERS, findHeader, MAX_HEADER_LENGTH, repeatsHeader, type Header } from './header.ts';
import { quoted, type Fields, type Row, type Source } from './source.ts';
import { linesOf, unreadable, type Text } from './text.ts';

/** Titles and blank lines may stand above the header. */
const HEADER_WITHIN = 50;
/** A quotation mark that is not closed within this many lines is a slip, and costs only its own row. */
const MAX_ROW_LINES = 50;
const MAX_ROW_LENGTH = 2 ** 21;
const TOO_LONG = 'The row is longer than 2 MB.';
const MISQUOTED = 'A quotation mark is not closed, or stands alone inside a quoted value. Write it there as "".';
const CUT_SHORT = 'The file ends in the middle of this row. If the row is whole, end it with a line break.';
const KEPT_WHOLE =
  'Each line was read as one URL, with any ",", ";" or "|" in it. A table needs a header that names each column.';
const WEB_ADDRESS = /^"?(?:https?:\/\/|[^\s,;|"/]+\.\p{L}{2,}(?:[/?#:]|"?$))/iu;

const isFiller = (line: string) => /^[\s,;"]*$|^#/.test(line);

/** How many cells a row may have. Some programs end every row, but not the header, with a separator. */
function widthOf({ names, delimiter, line }: Header, first: string[]): number {
  const rows = first
    .slice(line)
    .filter((text) => !isFiller(text))
    .map(splitterFor(delimiter));
  const widths = rows.flatMap((cells) => (typeof cells === 'string' ? [] : cells.length));
  return widths.length > 0 ? Math.max(names.length, Math.min(...widths)) : names.length;
}

function tableRows(text: Text, header: Header, maxCells: number): Source['rows'] {
  const { places, product } = header.columns;
  const split = splitterFor(header.delimiter);
  const width = header.names.length;
  const urlPlace = places[0]![1];
  const failed = (line: number, detail: string): Row => ({ line, problem: unreadable(detail) });

  function rowOf(cells: string[], line: number): Row {
    if (cells.length > width && (cells.length > maxCells || cells.slice(width).some((cell) => cell.trim()))) {
      const fix = `Put quotation marks around a value that holds ${quoted(header.delimiter)}.`;
      return failed(line, `The row has ${cells.length} cells and the header ${width}. ${fix}`);
    }
    const fields: Fields = {};
    for (const [field, place] of places) {
      const cell = cells[place];
      if (cell) fields[field] = product === 'shorthop' ? undefused(cell) : cell;
    }
    return { line, fields };
  }

  /** The same as `split`, for a line that starts inside a quoted value. */
  const splitRest = (line: string) =>
    line.length > MAX_ROW_LENGTH ? 'stray' : line.includes('"') ? split(`"${line}`) : 'open';

  return async function* () {
    let lines: string[] = [];
    let before = 0;
    let endsInRow = false;
    let isRagged = false;

    async function* watched() {
      let last = '\n';
      for await (const piece of text()) {
        last = piece.at(-1) ?? last;
        yield piece;
      }
      endsInRow = last !== '\n' && last !== '\r';
    }

    /** People leave out a row's last cells, but an export does not, and there a password's mark may be what is missing. */
    function isCutShort(cells: string[], isLastLine: boolean): boolean {
      if (!product || isRagged || cells.length >= width || isFiller(cells.join())) return false;
      isRagged = true;
      return isLastLine && endsInRow;
    }

    /** Leaves an open row near the end for the next run, which may close it. */
    function take(isLast: boolean): Row[] {
      const rows: Row[] = [];
      let at = Math.min(lines.length, Math.max(0, header.line - before));
      // The next line that ends a quoted value. It only moves on, so a file full of slips costs no more than another.
      let closing = 0;
      for (; at < lines.length; at++) {
        const line = before + at + 1;
        let cells = lines[at]!.length > MAX_ROW_LENGTH ? 'long' : split(lines[at]!);
        if (typeof cells !== 'string' && !cells[urlPlace]?.includes('.') && repeatsHeader(lines[at]!, line, header))
          continue;
        if (cells === 'open') {
          for (closing = Math.max(closing, at + 1); closing < lines.length && splitRest(lines[closing]!) === 'open';)
            closing++;
          const row = closing - at < MAX_ROW_LINES ? lines.slice(at, closing + 1).join('\n') : undefined;
          if (row !== undefined && row.length <= MAX_ROW_LENGTH) {
            if (closing === lines.length && !isLast) break;
            cells = typeof splitRest(lines[closing] ?? '') === 'string' ? 'stray' : split(row);
            if (typeof cells !== 'string') at = closing;
          }
        }
        if (typeof cells === 'string') rows.push(failed(line, cells === 'long' ? TOO_LONG : MISQUOTED));
        else if (isCutShort(cells, at === lines.length - 1)) rows.push(failed(line, CUT_SHORT));
        else if (cells.some((cell) => cell.trim())) rows.push(rowOf(cells, line));
      }
      before += at;
      lines = lines.slice(at);
      return rows;
    }

    for await (const run of linesOf(watched)) {
      lines = lines.concat(run);
      yield take(false);
    }
    yield take(true);
  };
}

/** Each line is one URL, commas and all. */
function listRows(text: Text, header: Header | undefined, notes: Set<string>): Source['rows'] {
  function rowOf(given: string, line: number): Row | [] {
    if (!given.includes('.') && repeatsHeader(given, line, header)) return [];
    const inQuotes = /^"((?:[^"]|"")*)"$/.exec(given.slice(0, MAX_HEADER_LENGTH * 2))?.[1];
    if (inQuotes !== undefined) return { line, fields: { url: inQuotes.replaceAll('""', '"') } };
    if (header && /[,;|]\s/.test(given))
      return { line, problem: unreadable(`${quoted(given)} is not one URL. Name each column in the header.`) };
    if (!header && /\s|[,;]$/.test(given))
      return { line, problem: unreadable(`${quoted(given)} is not one URL. A table needs a header that names "url".`) };
    if (/[,;|]/.test(given)) notes.add(KEPT_WHOLE);
    return { line, fields: { url: given } };
  }

  return async function* () {
    let line = 0;
    for await (const lines of linesOf(text))
      yield lines.flatMap((given) =>
        ++line <= (header?.line ?? 0) || isFiller(given) ? [] : rowOf(given.trim(), line),
      );
  };
}

/** A separator on every line, and not only in queries, is more likely a table's than the URLs' own. */
function looksLikeTable(lines: string[]): boolean {
  const bare = lines.filter((line) => !/^"[^"]*"$/.test(line));
  return DELIMITERS.some(
    (delimiter) =>
      lines.length > 1 &&
      bare.length === lines.length &&
      lines.every((line) => line.includes(delimiter)) &&
      lines.some((line) => line.split(/[?#]/)[0]!.includes(delimiter)),
  );
}

export async function openTable(text: Text): Promise<Source> {
  const first: string[] = [];
  for await (const lines of linesOf(text)) {
    first.push(
      ...lines.slice(0, HEADER_WITHIN - first.length).map((line) => detached(line.slice(0, MAX_HEADER_LENGTH))),
    );
    if (first.length === HEADER_WITHIN) break;
  }

  const header = findHeader(first);
  const above = first.slice(0, (header?.line ?? 1) - 1).findIndex((line) => WEB_ADDRESS.test(line.trim()));
  // A lone word such as "Website" below some URLs is a heading in a list.
  if (header && (above < 0 || header.names.length > 1)) {
    const { product, unread, repeated, rival } = header.columns;
    if (repeated) throw unreadable(`Line ${header.line} has two columns named ${quoted(repeated)}. Remove one.`);
    if (rival)
      throw unreadable(`Either "link" or ${quoted(rival)} could hold the destinations. Name the one that does "url".`);
    const notes = new Set(unread.length > 0 ? [unreadNote(unread)] : []);
    if (above >= 0) notes.add(`Line ${above + 1} stands above the header on line ${header.line}, and was not read.`);
    const rows =
      header.names.length === 1 ? listRows(text, header, notes) : tableRows(text, header, widthOf(header, first));
    return { kind: 'csv', product, notes, rows };
  }

  const filled = first.map((line) => line.trim()).filter((line) => !isFiller(line));
  if (filled.length === 0) throw unreadable('The file is empty.');
  const addresses = filled.filter((line) => WEB_ADDRESS.test(line));
  if (addresses.length === 0 || looksLikeTable(addresses) || looksLikeTable(filled)) {
    throw unreadable(
      `No column of destinations was found in a file that starts ${quoted(filled[0])}. Give it a header row that ` +
        'names one "url", and any column of codes "code". For a list of whole URLs, the header is just "url".',
    );
  }
  const notes = new Set<string>();
  return { kind: 'list', notes, rows: listRows(text, undefined, notes) };
}
