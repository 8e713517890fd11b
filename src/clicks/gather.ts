import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import { cachedByText, detached } from '../platform/text.ts';
import { DAY } from '../platform/time.ts';
import { agentOf, UNKNOWN, type Agent } from './agent.ts';
import type { Click } from './click.ts';
import type { CountryFinder } from './country.ts';
import { bump, dayOf, emptyTally, QUARTER, VISITOR_HASH_BITS, type Tally } from './tally.ts';

/** A person's click, holding nothing of the text that it came in. */
interface Visitor {
  agent: Agent;
  country: string;
  referrer: string;
  hash: number;
  quarter: number;
}

/** One link's clicks of one day in a round. Far smaller than a tally, so that a round of many links stays light. */
export interface Gathered {
  day: number;
  bots: number;
  qrScans: number;
  lastAt: number;
  visitors: Visitor[];
  destinations: Map<string, number> | undefined;
}

/** By the link's index entry: one day, or two around midnight. */
export type Gathering = Map<string, Gathered[]>;

function placeIn(gathering: Gathering, entry: string, day: number): Gathered {
  const days = gathering.get(entry);
  if (days) for (const gathered of days) if (gathered.day === day) return gathered;
  const gathered = { day, bots: 0, qrScans: 0, lastAt: 0, visitors: [], destinations: undefined };
  if (days) days.push(gathered);
  else gathering.set(detached(entry), [gathered]);
  return gathered;
}

/** Sorts clicks into people and machines. `saltOf` gives the secret of a UTC day, without which its hashes mean nothing. */
export function createGatherer(countryOf: CountryFinder, saltOf: (day: number) => string) {
  const referrerOf = cachedByText(5000, (host) => host.toLowerCase() || 'direct');
  const networkOf = cachedByText(50_000, (network) => ({
    day: 0,
    hash: 0,
    country: (isIP(network) && countryOf(network)) || UNKNOWN,
  }));

  return (gathering: Gathering, click: Click, time: number): void => {
    const day = dayOf(time);
    const gathered = placeIn(gathering, click.entry, day);
    const agent = agentOf(click.userAgent);
    if (click.kind === 'machine' || (click.kind === 'visit' && agent.isBot)) {
      gathered.bots++;
      return;
    }

    const network = networkOf(click.network);
    if (network.day !== day) {
      network.day = day;
      network.hash = hash('sha256', saltOf(day) + click.network, 'buffer').readInt32LE();
    }
    gathered.visitors.push({
      agent,
      country: network.country,
      referrer: referrerOf(click.referrerHost),
      hash: Math.imul(network.hash ^ agent.hash, 0x9e3779b1) >>> (32 - VISITOR_HASH_BITS),
      quarter: Math.floor((time - day * DAY) / QUARTER),
    });
    if (time > gathered.lastAt) gathered.lastAt = time;
    if (click.qr) gathered.qrScans++;
    if (click.destination) bump((gathered.destinations ??= new Map()), click.destination);
  };
}

export function tallyOf({ day, bots, qrScans, lastAt, visitors, destinations }: Gathered): Tally {
  const tally = emptyTally(day);
  tally.clicks = visitors.length;
  tally.bots = bots;
  tally.qrScans = qrScans;
  tally.lastAt = lastAt;
  if (destinations) tally.destinations = destinations;

  const agents = new Map<Agent, number>();
  for (const visitor of visitors) {
    bump(agents, visitor.agent);
    bump(tally.quarters, visitor.quarter);
    bump(tally.countries, visitor.country);
    bump(tally.referrers, visitor.referrer);
    tally.visitorHashes.add(visitor.hash);
  }
  agents.forEach((clicks, agent) => {
    bump(tally.browsers, agent.browser, clicks);
    bump(tally.os, agent.os, clicks);
    bump(tally.devices, agent.device, clicks);
    bump(tally.user_agents, agent.name, clicks);
  });
  return tally;
}
