import { isProtected, statusOf, type Link } from './link.ts';
import type { CreateBody } from './schemas.ts';

const behaviourOf = (link: Link) =>
  JSON.stringify([link.domain, link.rules, link.forwardQuery, link.redirectStatus, link.expiredUrl]);

/** A time, or never, must be the same. Of a number of hours at least half must be left, as no older link has them all. */
function lastsAsAsked(
  { expireAt = Infinity }: Link,
  wanted: Link,
  { expiry, expire_at }: CreateBody,
  now: number,
): boolean {
  const wantedAt = wanted.expireAt ?? Infinity;
  if (expiry) return expireAt <= wantedAt && expireAt - now >= (wantedAt - now) / 2;
  return (expiry !== null && expire_at === undefined) || expireAt === wantedAt;
}

/** Whether a link to the same URL would serve visitors as the wanted one would, under the alias if one is asked for. */
export function canReuse(link: Link, wanted: Link, body: CreateBody, now: number): boolean {
  if (body.password || isProtected(wanted, now) || isProtected(link, now) || statusOf(link, now) !== 'active')
    return false;
  return (
    (wanted.generated || link.code === wanted.code) &&
    behaviourOf(link) === behaviourOf(wanted) &&
    lastsAsAsked(link, wanted, body, now)
  );
}
