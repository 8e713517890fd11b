import { HOUR, isoTime, isoTimeOrNull } from '../platform/time.ts';
import type { Domains } from './domains.ts';
import { createdAtOf, statusOf, type Link } from './link.ts';
import type { LinkJson } from './schemas.ts';

/** `counted` is the clicks that Shorthop itself counted. */
export function linkJson(link: Link, domains: Domains, counted = 0, now = Date.now()): LinkJson {
  const { expireAt, maxClicks } = link;
  const { host, shortUrl, bare } = domains.addressOf(link);
  return {
    code: link.code,
    domain: host,
    short_url: shortUrl,
    custom_short: bare,
    url: link.url,
    status: statusOf(link, now),
    created_at: isoTime(createdAtOf(link.id)),
    expire_at: isoTimeOrNull(expireAt),
    expiry: expireAt === undefined ? null : Math.max(0, Math.round(((expireAt - now) / HOUR) * 1e6) / 1e6),
    start_at: isoTimeOrNull(link.startAt),
    deleted_at: isoTimeOrNull(link.deletedAt),
    title: link.title ?? null,
    tags: link.tags ?? [],
    public_stats: link.publicStats ?? false,
    redirect_status: link.redirectStatus ?? 302,
    forward_query: link.forwardQuery ?? false,
    has_password: link.passwordHash !== undefined,
    max_clicks: maxClicks ?? null,
    clicks_left: maxClicks === undefined ? null : Math.max(0, maxClicks - (link.usedClicks ?? 0)),
    expired_url: link.expiredUrl ?? null,
    rules: link.rules ?? [],
    owner: link.owner || null,
    blocked_by: link.block?.by ?? null,
    clicks: counted + (link.importedClicks ?? 0),
  };
}
