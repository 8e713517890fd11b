import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import { detached } from '../platform/text.ts';
import { DAY } from '../platform/time.ts';
import { agentOf, UNKNOWN } from './agent.ts';
import type { Click } from './click.ts';
import type { CountryFinder } from './country.ts';
import { bump, dayOf, emptyTally, QUARTER, VISITOR_HASH_BITS, type Tally } from './tally.ts';

const MAX_CACHED = 50_000;

/** Each link's tallies, by its index entry: one, or two around midnight. */
export type Tallies = Map<string, Tally[]>;

function tallyFor(tallies: Tallies, entry: string, day: number): Tally {
  let days = tallies.get(entry);
  if (!days) tallies.set(entry, (days = []));
  for (const tally of days) if (tally.day === day) return tally;
  days.push(emptyTally(day));
  return days.at(-1)!;
}

/** Adds clicks to tallies. `saltOf` gives the secret of a UTC day, without which its visitor hashes mean nothing. */
export function createCounter(countryOf: CountryFinder, saltOf: (day: number) => string) {
  const networks = new Map<string, { day: number; country: string; hash: number }>();

  function placeOf(network: string, day: number) {
    let place = networks.get(network);
    if (place?.day !== day) {
      if (networks.size >= MAX_CACHED) networks.clear();
      const country = (isIP(network) && countryOf(network)) || UNKNOWN;
      place = { day, country, hash: hash('sha256', saltOf(day) + network, 'buffer').readInt32LE() };
      networks.set(detached(network), place);
    }
    return place;
  }

  return (tallies: Tallies, click: Click, time: number): void => {
    const tally = tallyFor(tallies, click.entry, dayOf(time));
    const agent = agentOf(click.userAgent);
    if (click.kind === 'machine' || (click.kind === 'visit' && agent.isBot)) {
      tally.bots++;
      return;
    }

    const place = placeOf(click.network, tally.day);
    tally.clicks++;
    if (click.qr) tally.qrScans++;
    if (time > tally.lastAt) tally.lastAt = time;
    tally.visitorHashes.add(Math.imul(place.hash ^ agent.hash, 0x9e3779b1) >>> (32 - VISITOR_HASH_BITS));
    bump(tally.quarters, Math.floor((time % DAY) / QUARTER));
    bump(tally.browsers, agent.browser);
    bump(tally.os, agent.os);
    bump(tally.devices, agent.device);
    bump(tally.user_agents, agent.name);
    bump(tally.countries, place.country);
    bump(tally.referrers, click.referrerHost.toLowerCase() || 'direct');
    if (click.destination) bump(tally.destinations, click.destination);
  };
}
