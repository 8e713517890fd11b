import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import { cachedByText } from '../platform/text.ts';
import { DAY } from '../platform/time.ts';
import { agentOf, UNKNOWN } from './agent.ts';
import type { Click } from './click.ts';
import type { CountryFinder } from './country.ts';
import { abbreviate, spellOut } from './shorthand.ts';
import {
  BREAKDOWNS,
  capped,
  dayOf,
  QUARTER,
  sketchOf,
  VISITOR_HASH_BITS,
  type PackedTally,
  type Pairs,
} from './tally.ts';

// This runs for every click. A round keeps clicks as rows of shared labels, which the garbage collector has next to
// nothing to do with, and a link's rows are counted on the labels themselves, with no map to build.

const MAX_AGENT_NAME = 256;

interface Label<Name = string> {
  name: Name;
  /** Zero, except while one link's rows are being counted. */
  count: number;
}

const labelsOf = () => cachedByText(5000, (name): Label => ({ name, count: 0 }));

/** Counts labels, and gives the counts since it last did. */
function createColumn<Name>() {
  const seen: Label<Name>[] = [];
  return {
    add(label: Label<Name>) {
      if (label.count++ === 0) seen.push(label);
    },
    drain(): Pairs<Name> {
      const pairs: Pairs<Name> = [];
      for (let label; (label = seen.pop()); label.count = 0) pairs.push(label.name, label.count);
      return pairs;
    },
  };
}

/** One link's clicks of one day in a round. */
interface Gathered {
  day: number;
  bots: number;
  qrScans: number;
  lastAt: number;
  /** Its newest row, or -1. Each row names the one before. */
  row: number;
  otherDay: Gathered | undefined;
}

interface ClientLabels {
  name: Label;
  browser: Label;
  os: Label;
  device: Label;
}

export type Gathering = ReturnType<typeof emptyGathering>;

/** One round's clicks. It is only data, as V8 would compile functions that were made for each round again and again. */
export const emptyGathering = () => ({
  /** By index entry. */
  links: new Map<string, Gathered>(),
  before: [] as number[],
  visitor: [] as number[],
  quarter: [] as number[],
  client: [] as ClientLabels[],
  country: [] as Label[],
  referrer: [] as Label[],
  destination: new Map<number, Label>(),
});

function placeOf({ links }: Gathering, entry: string, day: number): Gathered {
  const first = links.get(entry);
  for (let gathered = first; gathered; gathered = gathered.otherDay) if (gathered.day === day) return gathered;
  const gathered = { day, bots: 0, qrScans: 0, lastAt: 0, row: -1, otherDay: first };
  links.set(entry, gathered);
  return gathered;
}

/** `saltOf` gives the secret of a UTC day, without which its hashes mean nothing. */
export function createGatherer(countryOf: CountryFinder, saltOf: (day: number) => string) {
  const [nameLabel, destinationLabel] = [labelsOf(), labelsOf()];
  const quarterLabels = Array.from({ length: DAY / QUARTER }, (_, name) => ({ name, count: 0 }));
  const [browserLabel, osLabel, deviceLabel, countryLabel] = [labelsOf(), labelsOf(), labelsOf(), labelsOf()];
  const referrerOf = cachedByText(5000, (host): Label => ({ name: host.toLowerCase() || 'direct', count: 0 }));
  const networkOf = cachedByText(20_000, (network) => ({
    day: 0,
    hash: 0,
    country: countryLabel((isIP(network) && countryOf(network)) || UNKNOWN),
  }));
  const clientOf = cachedByText(5000, (shorthand) => {
    const userAgent = spellOut(shorthand);
    const { isBot, browser, os, device } = agentOf(userAgent);
    return {
      isBot,
      hash: hash('sha256', userAgent, 'buffer').readInt32LE(),
      name: nameLabel(abbreviate(userAgent.slice(0, MAX_AGENT_NAME)) || UNKNOWN),
      browser: browserLabel(browser),
      os: osLabel(os),
      device: deviceLabel(device),
    };
  });

  const quarters = createColumn<number>();
  const columns = BREAKDOWNS.map(createColumn<string>);
  const [browsers, systems, devices, countries, referrers, agents, destinations] = columns;

  function tallyOf(rows: Gathering, { day, bots, qrScans, lastAt, row: newest }: Gathered): PackedTally {
    const visitors: number[] = [];
    for (let row = newest; row >= 0; row = rows.before[row]!) {
      const client = rows.client[row]!;
      visitors.push(rows.visitor[row]!);
      quarters.add(quarterLabels[rows.quarter[row]!]!);
      browsers!.add(client.browser);
      systems!.add(client.os);
      devices!.add(client.device);
      agents!.add(client.name);
      countries!.add(rows.country[row]!);
      referrers!.add(rows.referrer[row]!);
      if (rows.destination.size > 0 && rows.destination.has(row)) destinations!.add(rows.destination.get(row)!);
    }
    const tally: PackedTally = [day, visitors.length, bots, qrScans, lastAt, 0, sketchOf(visitors), quarters.drain()];
    for (let at = 0; at < columns.length; at++) tally.push(capped(BREAKDOWNS[at]!, columns[at]!.drain()));
    return tally;
  }

  return {
    add(rows: Gathering, click: Click, time: number): void {
      const day = dayOf(time);
      const client = clientOf(click.agent);
      const gathered = placeOf(rows, click.entry, day);
      if (click.kind === 'machine' || (click.kind === 'visit' && client.isBot)) {
        gathered.bots++;
        return;
      }

      const network = networkOf(click.network);
      if (network.day !== day) {
        network.hash = hash('sha256', saltOf(day) + click.network, 'buffer').readInt32LE();
        network.day = day;
      }
      gathered.row = rows.before.push(gathered.row) - 1;
      rows.visitor.push(Math.imul(network.hash ^ client.hash, 0x9e3779b1) >>> (32 - VISITOR_HASH_BITS));
      rows.quarter.push(Math.floor((time - day * DAY) / QUARTER));
      rows.client.push(client);
      rows.country.push(network.country);
      rows.referrer.push(referrerOf(click.referrerHost));
      if (click.destination) rows.destination.set(gathered.row, destinationLabel(click.destination));
      if (click.qr) gathered.qrScans++;
      if (time > gathered.lastAt) gathered.lastAt = time;
    },

    /** One tally, or two around midnight. */
    talliesOf(rows: Gathering, entry: string): PackedTally[] {
      const tallies = [];
      for (let gathered = rows.links.get(entry); gathered; gathered = gathered.otherDay)
        tallies.push(tallyOf(rows, gathered));
      return tallies;
    },
  };
}
