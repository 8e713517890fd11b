import { editBody } from '../../links/schemas.ts';
import { validate } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import type { Fields, Source } from '../read/source.ts';
import { isSet, isYes, textOf } from '../read/values.ts';
import type { Report } from './report.ts';

/** A hash or a mask, in the column where a password would stand. */
const NOT_A_PASSWORD = /^(?:\$\w+\$|scrypt1\$|[*•●]+$|[\da-f]{32,}$)/i;

const leftOut = (detail: string) => new Problem('ERR_PASSWORD_REQUIRED', detail);

/** The password that a row gives its link. Throws where the link may have one that the row does not give. */
export function passwordOf(fields: Fields, kind: Source['kind'], report: Report): string | undefined {
  const text = textOf(fields.password, 'password');
  const isGiven = isSet(text, 'password');
  if (isGiven ? isYes(text) || NOT_A_PASSWORD.test(text) : isSet(fields.hasPassword, 'protection'))
    throw leftOut(
      'The link has a password that the file lacks, so it was left out. Give the password under "password".',
    );

  // JSON has null and false for none, and no stray spaces. A table has only words.
  const inJson = kind !== 'csv' && typeof fields.password === 'string' ? fields.password : undefined;
  if (isGiven) return validate(editBody, { password: inJson ?? text }).password!;
  if (inJson)
    throw leftOut('The password could also mean that there is none, so the link was left out. For none, give null.');
  if (text && kind === 'csv') report.tally('Links with no password, as their cell has a word such as "none" or "0"');
  return undefined;
}
