import { Problem } from '../../platform/problem.ts';
import { quoted } from './source.ts';

const NOTHING = /^(?:|-+|[–—]|null|none|nil|nan|#?n\/?a|undefined|\\N)$/i;
const YES = /^(?:true|t|yes|y|on|1|1\.0|x|wahr|vrai|ja|oui)$/i;
const NO = /^(?:false|f|no|n|off|0|0\.0|falsch|faux|nein|non)$/i;
// Counts are whole, so three digits after a mark are a group whichever mark it is.
const COUNT = /^\+?(\d+|[1-9]\d{0,2}(?:[,.'’\s]\d{2,3})*[,.'’\s]\d{3})(?:[.,]00?)?$/;

export const badValue = (what: string, value: unknown, fix: string): Problem =>
  new Problem('ERR_INVALID_FILE', `The ${what} ${quoted(value)} cannot be read. ${fix}`);

export function textOf(value: unknown, what: string): string {
  if (typeof value === 'string') return value.trim();
  if (value === undefined || value === null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw badValue(what, value, 'Give text.');
}

/** For a column in which words such as "null" and "n/a" cannot be meant as they stand. */
export function settingOf(value: unknown, what: string): string {
  const text = textOf(value, what);
  return text && NOTHING.test(text) ? '' : text;
}

export function countOf(value: unknown, what: string): number | undefined {
  const text = settingOf(value, what);
  if (!text) return undefined;
  const digits = text.length <= 24 && (typeof value !== 'number' || Number.isInteger(value)) && COUNT.exec(text)?.[1];
  const count = digits ? Number(digits.replace(/\D/g, '')) : NaN;
  if (count <= 1e15) return count;
  throw badValue(what, value, 'Give a whole number.');
}

export function flagOf(value: unknown, what: string): boolean | undefined {
  const text = settingOf(value, what);
  if (!text) return undefined;
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw badValue(what, value, 'Give true or false.');
}

/** For a column that holds a flag in one file and a date or a hash in another. */
export function isSet(value: unknown, what: string): boolean {
  const text = settingOf(value, what);
  return text !== '' && !NO.test(text);
}

export const isYes = (text: string): boolean => YES.test(text);

/** A list as JSON has it, or as a cell holds JSON. */
export function jsonListOf(value: unknown): unknown[] | undefined {
  if (typeof value !== 'string') return Array.isArray(value) ? value : undefined;
  try {
    return value.trimStart()[0] === '[' ? (JSON.parse(value) as unknown[]) : undefined;
  } catch {
    return undefined;
  }
}
