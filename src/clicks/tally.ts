import { DAY, MINUTE } from '../platform/time.ts';

export const QUARTER = 15 * MINUTE;
const OTHER = 'other';

/** The most names that each breakdown keeps for a day. Tallies are stored in this order. */
export const CAPS = {
  browsers: 30,
  os: 20,
  devices: 8,
  countries: 250,
  referrers: 100,
  user_agents: 30,
  destinations: 201,
};
export type Breakdown = keyof typeof CAPS;
export const BREAKDOWNS = Object.keys(CAPS) as Breakdown[];

/** Visitors are estimated from the smallest hashes seen: exact up to this many, and within about 3% beyond. */
const SKETCH_SIZE = 1024;
export const VISITOR_HASH_BITS = 30;

/** One link's clicks on one UTC day, or some of them. Tallies add up, so one type serves a second, a day and a range. */
export interface Tally extends Record<Breakdown, Map<string, number>> {
  /** Days since 1970. */
  day: number;
  /** People only, as is everything but `bots`. */
  clicks: number;
  bots: number;
  qrScans: number;
  lastAt: number;
  /** By quarter of an hour since UTC midnight, which serves every time zone. */
  quarters: Map<number, number>;
  visitorHashes: Set<number>;
  /** Visitors whose hashes have been dropped. */
  pastVisitors: number;
}

export const dayOf = (time: number): number => Math.floor(time / DAY);

export const emptyTally = (day: number): Tally => ({
  day,
  clicks: 0,
  bots: 0,
  qrScans: 0,
  lastAt: 0,
  quarters: new Map(),
  visitorHashes: new Set(),
  pastVisitors: 0,
  browsers: new Map(),
  os: new Map(),
  devices: new Map(),
  countries: new Map(),
  referrers: new Map(),
  user_agents: new Map(),
  destinations: new Map(),
});

function bump<Key>(counts: Map<Key, number>, key: Key, by = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}

/** Names and counts in turn. */
export type Pairs<Key> = (Key | number)[];

export type PackedTally = [
  day: number,
  clicks: number,
  bots: number,
  qrScans: number,
  lastAt: number,
  pastVisitors: number,
  visitorHashes: number[],
  quarters: Pairs<number>,
  ...breakdowns: Pairs<string>[],
];

function pairsOf<Key>(counts: Iterable<[Key, number]>): Pairs<Key> {
  const pairs: Pairs<Key> = [];
  for (const [key, count] of counts) pairs.push(key, count);
  return pairs;
}

function addPairs<Key>(counts: Map<Key, number>, pairs: Pairs<Key> = []): void {
  for (let at = 0; at < pairs.length; at += 2) bump(counts, pairs[at] as Key, pairs[at + 1] as number);
}

/** The largest counts first, and the rest under "other". Of equal counts the newer stays, so a newcomer can climb. */
export function largest(counts: Map<string, number>, cap: number): [string, number][] {
  const named = [...counts]
    .filter(([name]) => name !== OTHER)
    .reverse()
    .sort((a, b) => b[1] - a[1]);
  const rest = named.splice(cap).reduce((sum, [, count]) => sum + count, counts.get(OTHER) ?? 0);
  return rest > 0 ? [...named, [OTHER, rest]] : named;
}

/** Under the cap, pairs stay as they are. */
export function capped(name: Breakdown, pairs: Pairs<string>): Pairs<string> {
  if (pairs.length <= 2 * CAPS[name]) return pairs;
  const counts = new Map<string, number>();
  addPairs(counts, pairs);
  return pairsOf(largest(counts, CAPS[name]));
}

/** A short list may hold repeats, which adding up removes. */
export function sketchOf(hashes: number[]): number[] {
  if (hashes.length <= SKETCH_SIZE) return hashes;
  const sketch: number[] = [];
  for (const hash of new Int32Array(hashes).sort())
    if (hash !== sketch.at(-1) && sketch.push(hash) === SKETCH_SIZE) break;
  return sketch;
}

export function visitorsOf({ visitorHashes, pastVisitors, clicks }: Tally): number {
  const sketch = sketchOf([...visitorHashes]);
  const seen =
    sketch.length < SKETCH_SIZE ? sketch.length : ((SKETCH_SIZE - 1) * 2 ** VISITOR_HASH_BITS) / Math.max(...sketch);
  return Math.min(clicks, pastVisitors + Math.round(seen));
}

/** Keeps the number of visitors and forgets their hashes. */
export function closeVisitors(tally: Tally): void {
  tally.pastVisitors = visitorsOf(tally);
  tally.visitorHashes.clear();
}

export function packTally(tally: Tally): PackedTally {
  const { day, clicks, bots, qrScans, lastAt, pastVisitors, visitorHashes, quarters } = tally;
  const packed: PackedTally = [
    day,
    clicks,
    bots,
    qrScans,
    lastAt,
    pastVisitors,
    sketchOf([...visitorHashes]),
    pairsOf(quarters),
  ];
  for (const name of BREAKDOWNS) packed.push(capped(name, pairsOf(tally[name])));
  return packed;
}

/** Adds what describes a day's clicks, as against its visitors and times, which mean nothing over several days. */
export function addBreakdowns(tally: Tally, packed: PackedTally): void {
  tally.clicks += packed[1];
  BREAKDOWNS.forEach((name, at) => addPairs(tally[name], packed[8 + at] as Pairs<string>));
}

export function addTimesAndVisitors(
  tally: Tally,
  [, , bots, qrScans, lastAt, pastVisitors, hashes, quarters]: PackedTally,
): void {
  tally.bots += bots;
  tally.qrScans += qrScans;
  tally.lastAt = Math.max(tally.lastAt, lastAt);
  tally.pastVisitors += pastVisitors;
  for (const hash of hashes) tally.visitorHashes.add(hash);
  addPairs(tally.quarters, quarters);
}

export function sumOfDay(day: number, parts: PackedTally[]): Tally {
  const tally = emptyTally(day);
  for (const part of parts) {
    addBreakdowns(tally, part);
    addTimesAndVisitors(tally, part);
  }
  return tally;
}
