// Escape sequences could retitle a terminal or rewrite its screen, and direction marks disguise a URL.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;
const GAP = '  ';
const MIN_LAST_WIDTH = 24;

export const printable = (text: string): string => text.replace(UNPRINTABLE, '');

export const print = (line = ''): void => void process.stdout.write(`${printable(line)}\n`);
export const warn = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

/** One value on one line. What a terminal would act on is escaped, so nothing is lost. */
export function jsonText(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(UNPRINTABLE, escape);
}

export const printJson = (value: unknown): void => print(jsonText(value));

const widthOf = (text: string) =>
  /^[ -~]*$/.test(text) ? text.length : text.replace(WIDE, '..').replace(/\p{M}/gu, '').replace(/./gu, '.').length;

/** Aligns columns, numbers to the right. With `fit`, the last is cut to the width of a terminal. */
export function printTable(given: (string | number)[][], fit = true): void {
  const rows = given.map((row) => row.map((cell) => printable(`${cell}`)));
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, widthOf(row[at]!)), 0));
  const used = widths.slice(0, -1).reduce((sum, width) => sum + width + GAP.length, 0);
  const room = fit && process.stdout.columns ? Math.max(MIN_LAST_WIDTH, process.stdout.columns - used) : Infinity;

  for (const row of rows) {
    const cells = row.map((cell, at) => {
      const padding = ' '.repeat(widths[at]! - widthOf(cell));
      if (typeof given.at(-1)![at] === 'number') return padding + cell;
      if (at < row.length - 1) return cell + padding;
      return cell.length > room ? `${cell.slice(0, room - 1)}…` : cell;
    });
    print(cells.join(GAP).trimEnd());
  }
}

/** An RFC 3339 time in UTC, to the minute. */
export const shortTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
