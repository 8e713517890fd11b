import { Problem } from '../platform/problem.ts';
import { checkDestination, type DestinationPolicy } from './destination.ts';
import { LATEST_TIME } from './expiry.ts';
import type { Link, Rule } from './link.ts';
import type { EditBody } from './schemas.ts';

const MAX_RULES_LENGTH = 2 ** 14;
const EARLIEST_TIME = Date.parse('0000-01-01T00:00:00Z');

function checkRule(rule: Rule, field: string, policy: DestinationPolicy): Rule {
  if (!rule.split) return { ...rule, url: checkDestination(rule.url!, policy, `${field}.url`) };
  const split = rule.split.map((arm, at) => ({
    ...arm,
    url: checkDestination(arm.url, policy, `${field}.split.${at}.url`),
  }));
  return { ...rule, split };
}

/**
 * What a body changes in a link, with every destination checked; an undefined value clears a field. Expiry and
 * password are the caller's to add, as they depend on who asks and take time.
 */
export function changesFrom(body: EditBody, policy: DestinationPolicy): Partial<Link> {
  const changes: Partial<Link> = {};
  if (body.url !== undefined) changes.url = checkDestination(body.url, policy);
  if (body.title !== undefined) changes.title = body.title || undefined;
  if (body.tags !== undefined) changes.tags = body.tags?.length ? [...new Set(body.tags)] : undefined;
  if (body.public_stats !== undefined) changes.publicStats = body.public_stats || undefined;
  if (body.forward_query !== undefined) changes.forwardQuery = body.forward_query || undefined;
  if (body.redirect_status !== undefined)
    changes.redirectStatus = body.redirect_status === 302 ? undefined : (body.redirect_status ?? undefined);
  if (body.max_clicks !== undefined) changes.maxClicks = body.max_clicks ?? undefined;
  if (body.max_clicks === null) changes.usedClicks = undefined;
  if (body.start_at !== undefined) changes.startAt = body.start_at ? Date.parse(body.start_at) : undefined;
  if (body.expired_url !== undefined) {
    changes.expiredUrl = body.expired_url ? checkDestination(body.expired_url, policy, 'expired_url') : undefined;
  }
  if (body.rules !== undefined) {
    changes.rules = body.rules?.length
      ? body.rules.map((rule, at) => checkRule(rule, `rules.${at}`, policy))
      : undefined;
  }
  // Every visit reads the whole link.
  if (changes.rules && JSON.stringify(changes.rules).length > MAX_RULES_LENGTH)
    throw new Problem('ERR_INVALID_BODY', 'The rules of a link take at most 16 KB. Use fewer, or shorter URLs.', {
      field: 'rules',
    });
  return changes;
}

export function checkSchedule({ startAt, expireAt }: Link): void {
  if (startAt !== undefined && (startAt < EARLIEST_TIME || startAt > LATEST_TIME))
    throw new Problem('ERR_INVALID_BODY', 'start_at: give a time between the years 0 and 9999.', { field: 'start_at' });
  if (startAt !== undefined && expireAt !== undefined && startAt >= expireAt) {
    throw new Problem('ERR_INVALID_EXPIRY', 'The link would expire before it starts. Move the start or the expiry.', {
      field: 'start_at',
    });
  }
}

export function refuseAccountFields(body: EditBody & { domain?: string | null; reuse?: boolean }): void {
  const field = body.rules?.length ? 'rules' : (['expired_url', 'domain', 'reuse'] as const).find((name) => body[name]);
  if (field) throw new Problem('ERR_UNAUTHORIZED', `${field} needs an account. Sign in, or leave it out.`, { field });
}
