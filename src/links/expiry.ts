import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { HOUR } from '../platform/time.ts';

export interface ExpiryFields {
  expiry?: number | null;
  expire_at?: string | null;
}

type ExpiryRules = Pick<Settings, 'DEFAULT_EXPIRY_HOURS' | 'MAX_ANONYMOUS_EXPIRY_HOURS'>;

export const LATEST_TIME = Date.UTC(9999, 11, 31);

/** When a link expires, or undefined for never. */
export function resolveExpiry(
  { expiry, expire_at }: ExpiryFields,
  anonymous: boolean,
  rules: ExpiryRules,
  now: number,
) {
  const field = expire_at === undefined ? 'expiry' : 'expire_at';
  const refusal = (detail: string) => new Problem('ERR_INVALID_EXPIRY', detail, { field });
  const limit = rules.MAX_ANONYMOUS_EXPIRY_HOURS;

  if (expiry !== undefined && expire_at !== undefined) throw refusal('Give expiry or expire_at, not both.');
  if (expiry === null || expire_at === null) {
    if (anonymous) throw refusal(`Only an account's link can last for ever. Sign in, or give up to ${limit} hours.`);
    return undefined;
  }
  const hours = expiry || (anonymous ? rules.DEFAULT_EXPIRY_HOURS : undefined);
  const expireAt = expire_at ? Date.parse(expire_at) : hours && now + Math.max(1, Math.round(hours * HOUR));
  if (expireAt === undefined) return undefined;

  if (expireAt <= now) throw refusal('That time has passed. Give one in the future.');
  if (anonymous && expireAt > now + Math.round(limit * HOUR))
    throw refusal(`An anonymous link lasts at most ${limit} hours.`);
  if (!(expireAt <= LATEST_TIME)) throw refusal('That is too far ahead. Use null for a link that never expires.');
  return expireAt;
}
