import type { CountryFinder } from '../clicks/country.ts';
import { statusOf, type Link, type Status } from '../links/link.ts';
import { forwardQuery } from './forward-query.ts';
import { chooseByRules } from './rules.ts';
import type { Visit } from './visit.ts';

export interface Redirect {
  kind: 'redirect';
  status: number;
  location: string;
  /** The stored URL that the click counts for. None after the link's end, when a visit is no click. */
  counted?: string;
}

/** A `gate` is a password or a click limit, which the visit has yet to pass. */
export type Outcome = Redirect | { kind: 'gate' } | { kind: 'refuse'; status: Exclude<Status, 'active'> };

export const isGated = (link: Link): boolean => link.passwordHash !== undefined || link.maxClicks !== undefined;

/** What a visit to a link gets. */
export function decide(link: Link, visit: Visit, now: number, countryOf: CountryFinder, pastGate = false): Outcome {
  const status = statusOf(link, now);
  if (status !== 'active') {
    const hasEnded = status === 'expired' || status === 'exhausted';
    return hasEnded && link.expiredUrl
      ? { kind: 'redirect', status: 302, location: link.expiredUrl }
      : { kind: 'refuse', status };
  }
  if (!pastGate && isGated(link)) return { kind: 'gate' };

  const url = (link.rules && chooseByRules(link.rules, visit, countryOf)) ?? link.url;
  const location = link.forwardQuery && visit.query ? forwardQuery(url, visit.query) : url;
  return { kind: 'redirect', status: link.redirectStatus ?? 302, location, counted: url };
}
