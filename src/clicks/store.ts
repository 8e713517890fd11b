import { entryOf, idOfEntry, slotOfEntry } from '../links/indexes.ts';
import type { Link } from '../links/link.ts';
import { attachmentKey, recordKey, ttlOf } from '../links/records.ts';
import { chunks } from '../platform/batch.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import {
  absorbJournal,
  emptySummary,
  firstKeptDay,
  firstOpenDay,
  foldDay,
  type Lifetime,
  type Summary,
} from './history.ts';
import { STREAMS } from './streams.ts';
import { closeVisitors, packTally, sumOfDay, type PackedTally } from './tally.ts';

// A link's stats are a hash and a journal. Counting only appends a round's tallies to the journal, which is cheap however
// much they hold; once it is long, it is folded into the hash, one field a day. Readers add the two.

const FOLD_AT_BYTES = 2 ** 14;
const TIME_DIGITS = 13;

const countScript = loadScript(import.meta.url, 'count');
const readScript = loadScript(import.meta.url, 'read');
const totalScript = loadScript(import.meta.url, 'total');
const foldScript = loadScript(import.meta.url, 'fold');
const restoreScript = loadScript(import.meta.url, 'restore');

const keyOf = (kind: 's' | 'j', entry: string) => attachmentKey(kind, slotOfEntry(entry), idOfEntry(entry));
const keysOf = (entry: string) => [keyOf('s', entry), keyOf('j', entry)];
const markField = (stream: number) => `m${stream}`;
const markOf = (id: string) => id.slice(0, TIME_DIGITS) + id.slice(TIME_DIGITS + 1).padStart(6, '0');
const dayField = (day: number) => `d${day}`;
const fieldLines = (fields: [string, unknown][]) =>
  fields.map(([name, value]) => `${name} ${JSON.stringify(value) ?? ''}`).join('\n');

/** The stream entries that are counted together. */
export interface Round {
  stream: number;
  firstId: string;
  lastId: string;
}

export interface Counted {
  entry: string;
  tallies: PackedTally[];
}

export interface History extends Lifetime {
  /** For each day asked for that still has its detail, the tallies that add up to it. */
  details: Map<number, PackedTally[]>;
}

/** All of a link's stats, as a backup holds them. */
export interface StatsDump extends Lifetime {
  details: PackedTally[];
}

export type StatsStore = ReturnType<typeof createStatsStore>;

export function createStatsStore(redis: Redis, retentionDays: number) {
  async function readStored(entry: string, days: number[]) {
    const fields = ['folds', 'summary', ...days.map(dayField)].join(' ');
    const reply = await redis.run<[string, (string | null)[]] | null>(readScript, keysOf(entry), [fields]);
    if (!reply) return undefined;
    const [journal, [folds, summaryJson, ...stored]] = reply;
    const summary = summaryJson ? (JSON.parse(summaryJson) as Summary) : emptySummary();
    const details = absorbJournal(summary, journal);
    for (const json of stored) {
      const tally = json ? (JSON.parse(json) as PackedTally) : undefined;
      if (tally) details.set(tally[0], [tally, ...(details.get(tally[0]) ?? [])]);
    }
    return { journal, folds: folds ?? '0', summary, details };
  }

  /** Folds the journal in, drops detail past its retention and forgets old visitor hashes. Losing a race is harmless. */
  async function fold(entry: string, now: number): Promise<void> {
    const read = await readStored(entry, []);
    if (!read) return;
    const { journal, folds, summary, details } = read;
    const firstKept = firstKeptDay(now, retentionDays);
    const stale = summary.detailed.filter((day) => day < firstKept);
    const closing = summary.open.filter((day) => day < firstOpenDay(now));
    const days = [...new Set([...details.keys(), ...closing])].filter((day) => day >= firstKept);
    if (!journal && stale.length + days.length === 0) return;

    const stored =
      days.length > 0 ? await redis.send<(string | null)[]>('HMGET', keyOf('s', entry), ...days.map(dayField)) : [];
    const folded = days.map((day, at) =>
      foldDay(day, [...(stored[at] ? [JSON.parse(stored[at]) as PackedTally] : []), ...(details.get(day) ?? [])], now),
    );
    summary.detailed = [...new Set([...summary.detailed, ...days])].filter((day) => day >= firstKept);
    summary.open = [...new Set([...summary.open, ...days])].filter((day) => day >= firstOpenDay(now));
    const fields = fieldLines([
      ['summary', summary],
      ...folded.map((tally): [string, unknown] => [dayField(tally[0]), tally]),
      ...stale.map((day): [string, unknown] => [dayField(day), undefined]),
    ]);
    await redis.run(foldScript, keysOf(entry), [folds, Buffer.byteLength(journal), fields]);
  }

  /** The lifetime, and the detail of the UTC days from `firstDay` to `lastDay`. */
  async function history(link: Link, firstDay: number, lastDay: number, now: number): Promise<History> {
    const from = Math.max(firstDay, firstKeptDay(now, retentionDays));
    const days = Array.from(
      { length: Math.max(0, Math.min(lastDay, firstOpenDay(now) + 2) - from + 1) },
      (_, at) => from + at,
    );
    const { summary = emptySummary(), details = new Map<number, PackedTally[]>() } =
      (await readStored(entryOf(link), days)) ?? {};
    const { bots, qrScans, lastAt } = summary;
    return {
      bots,
      qrScans,
      lastAt,
      days: summary.days,
      details: new Map([...details].filter(([day]) => day >= from && day <= lastDay)),
    };
  }

  /** Visitor hashes are left out, as their salt is. */
  async function dump(link: Link, now: number): Promise<StatsDump> {
    const { details, ...lifetime } = await history(link, 0, Infinity, now);
    const tallies = [...details].sort((a, b) => a[0] - b[0]).map(([day, parts]) => sumOfDay(day, parts));
    tallies.forEach(closeVisitors);
    return { ...lifetime, details: tallies.map(packTally) };
  }

  /** Null for a link that was never visited. */
  const readTotals = (links: Link[]) =>
    redis.runMany<string | null>(
      totalScript,
      links.map((link) => ({ keys: [keyOf('s', entryOf(link))], args: [] })),
    );

  return {
    history,

    /** Adds a round's tallies to their links, once however often it is called. Gives those that are now due a `fold`. */
    async count({ stream, firstId, lastId }: Round, counted: Counted[]): Promise<string[]> {
      const [field, first, last] = [markField(stream), markOf(firstId), markOf(lastId)];
      const calls = counted.map(({ entry, tallies }) => {
        const [slot, id] = [slotOfEntry(entry), idOfEntry(entry)];
        let clicks = 0;
        let lines = '';
        for (const tally of tallies) {
          clicks += tally[1];
          lines += `${JSON.stringify(tally)}\n`;
        }
        return {
          keys: [recordKey(slot), attachmentKey('s', slot, id), attachmentKey('j', slot, id)],
          args: [id, field, first, last, clicks, lines],
        };
      });
      const lengths = await redis.runMany<number>(countScript, calls);
      return counted.filter((_, at) => lengths[at]! > FOLD_AT_BYTES).map(({ entry }) => entry);
    },

    fold,

    async tidy(links: Link[], now: number): Promise<void> {
      const totals = await readTotals(links);
      const visited = links.filter((_, at) => totals[at] !== null);
      for (const wave of chunks(visited, 32)) await Promise.all(wave.map((link) => fold(entryOf(link), now)));
    },

    /** People's clicks on each link, as Shorthop counted them. */
    totals: async (links: Link[]) => (await readTotals(links)).map(Number),

    /** About when a link was last visited; 0 for never. A mark is a stream id, which starts with its time. */
    async lastVisitAt(link: Link): Promise<number> {
      const marks = await redis.send<(string | null)[]>('HMGET', keyOf('s', entryOf(link)), ...STREAMS.map(markField));
      return Math.max(...marks.map((mark) => Number(mark?.slice(0, TIME_DIGITS) ?? 0)));
    },

    /** Undefined for a link that was never visited. */
    async dumpMany(links: Link[], now: number): Promise<(StatsDump | undefined)[]> {
      const totals = await readTotals(links);
      const dumps: (StatsDump | undefined)[] = links.map(() => undefined);
      const visited = [...links.keys()].filter((at) => totals[at] !== null);
      for (const wave of chunks(visited, 32))
        await Promise.all(wave.map(async (at) => (dumps[at] = await dump(links[at]!, now))));
      return dumps;
    },

    /** Does nothing where the link has stats already. */
    async restore(link: Link, { details, ...lifetime }: StatsDump): Promise<void> {
      const summary: Summary = { ...lifetime, detailed: details.map(([day]) => day), open: [] };
      const total = Object.values(lifetime.days).reduce((sum, clicks) => sum + clicks, 0);
      const fields = fieldLines([
        ['total', total],
        ['summary', summary],
        ...details.map((tally): [string, unknown] => [dayField(tally[0]), tally]),
      ]);
      await redis.run(restoreScript, [keyOf('s', entryOf(link))], [fields, ttlOf([link])]);
    },
  };
}
