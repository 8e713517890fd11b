// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. A cell that starts with one
// gets another, so that taking it off again is exact.
const RISKY = /^[=+\-@'\t\r\uff1d\uff0b\uff0d\uff20]/;

export const defused = (text: string): string => (RISKY.test(text) ? `'${text}` : text);
export const undefused = (cell: string): string =>
  cell[0] === "'" && RISKY.test(cell.slice(1)) ? cell.slice(1) : cell;
