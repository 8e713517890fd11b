import { customAlphabet } from 'nanoid';
import { Problem } from '../platform/problem.ts';
import { purgeAtOf, type Link } from './link.ts';

export const GENERATED_LENGTH = 7;
const MAX_CODE_LENGTH = 255;

const RESERVED = /^(?:(?:api|app)(?:\/|$)|(?:health|healthz|metrics|favicon\.ico|robots\.txt)$)/;
const ALIAS = /^(?!\.)[\p{L}\p{M}\p{Nd}_.-]{1,64}(?<!\.)$/u;
const IMPORTABLE = new RegExp(`^[^\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}?#]{1,${MAX_CODE_LENGTH}}$`, 'u');
// Browsers resolve these away before they send a path.
const DOT_SEGMENT = /(?:^|\/)\.\.?(?:\/|$)/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const PLAIN = /^[\w.-]*$/;
const FIELD = { field: 'custom_short' };

export const generateCode = customAlphabet(
  '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz',
  GENERATED_LENGTH,
);

/**
 * One spelling for all letter cases. The round trip also joins ß with SS, and the two Greek sigmas. It would join the
 * Turkish ı with i, which are different letters, and it leaves a dot on the i that it makes of İ.
 */
const foldCase = (code: string) =>
  code
    .replace(/[^ı]+/g, (part) => part.toLowerCase().toUpperCase().toLowerCase().replaceAll('i\u0307', 'i'))
    .normalize('NFC');

/**
 * Names the place of a code and its case variants, and is the hash tag of their keys. No code holds `#` or `?`, so the
 * one can follow a domain and the other stand for a `}`, which would end the tag. Text with either gets a slot that is always empty.
 */
export function slotOf(domain: string, code: string): string {
  const folded = PLAIN.test(code) ? code.toLowerCase() : foldCase(code).replace(/[#?]/g, '\0').replaceAll('}', '?');
  return domain ? `${domain}#${folded}` : folded;
}

export const slotOfLink = (link: Link): string => slotOf(link.domain, link.code);
export const domainOfSlot = (slot: string): string => slot.slice(0, Math.max(0, slot.indexOf('#')));

export const isReserved = (code: string): boolean => RESERVED.test(slotOf('', code));

/** The link of a slot that answers to `code`: an exact match, or an alias in another case if it has no twin. */
export function matchCode(links: Link[], code: string, now: number): Link | undefined {
  let variant: Link | undefined;
  let variants = 0;
  for (const link of links) {
    if (purgeAtOf(link) <= now) continue;
    if (link.code === code) return link;
    variant = link;
    variants++;
  }
  return variants === 1 && !variant!.generated ? variant : undefined;
}

function unlessReserved(code: string): string {
  if (isReserved(code)) throw new Problem('ERR_ALIAS_RESERVED', `"${code}" is reserved. Choose another alias.`, FIELD);
  return code;
}

export function checkAlias(typed: string): string {
  const alias = typed.normalize('NFC');
  if (!ALIAS.test(alias) || INVISIBLE.test(alias)) {
    throw new Problem(
      'ERR_INVALID_ALIAS',
      'An alias is 1 to 64 letters, digits, "-" or "_", with "." only inside.',
      FIELD,
    );
  }
  return unlessReserved(alias);
}

/** Codes from other shorteners are already in print, so nearly anything goes. */
export function checkImportedCode(given: string): string {
  const code = given.normalize('NFC');
  if (!IMPORTABLE.test(code) || DOT_SEGMENT.test(code)) {
    const detail = `A code is 1 to ${MAX_CODE_LENGTH} printable characters other than "?" and "#", with no "." or ".." between slashes.`;
    throw new Problem('ERR_INVALID_ALIAS', detail, FIELD);
  }
  return unlessReserved(code);
}

export const codeToPath = (code: string): string => (PLAIN.test(code) ? code : encodeURI(code));

/** What sticks to a link at the end of a sentence. */
const TRAILER = /[/.,;:!'")\]}>*…”’»。、，！？：；）」』】]$/u;
const MAX_TRAILERS = 6;

/** The readings of a path that named no link, the least changed first. */
export function readingsOf(path: string): { code: string; preview: boolean }[] {
  const readings = [];
  for (let code = path, preview = false; readings.length < MAX_TRAILERS;) {
    if (code.endsWith('+') && !preview) preview = true;
    else if (!TRAILER.test(code)) break;
    readings.push({ code: (code = code.slice(0, -1)), preview });
  }
  return readings;
}
