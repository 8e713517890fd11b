import { appendTo } from '../platform/batch.ts';
import { HOUR } from '../platform/time.ts';
import { closeVisitors, dayOf, packTally, sumOfDay, type PackedTally } from './tally.ts';

/** How long after a day's end its salt, and so its visitor hashes, stay of use. */
export const SALT_GRACE_MS = HOUR;

/** What lasts as long as the link. */
export interface Lifetime {
  bots: number;
  qrScans: number;
  lastAt: number;
  /** People's clicks by UTC day. */
  days: Record<string, number>;
}

/** The stored summary: the lifetime, and which days have a tally beside it. */
export interface Summary extends Lifetime {
  detailed: number[];
  /** Those of them that still hold visitor hashes. */
  open: number[];
}

export const emptySummary = (): Summary => ({ bots: 0, qrScans: 0, lastAt: 0, days: {}, detailed: [], open: [] });

export const firstKeptDay = (now: number, retentionDays: number): number => dayOf(now) - retentionDays;
export const firstOpenDay = (now: number): number => dayOf(now - SALT_GRACE_MS);

/** Adds a journal's tallies to the lifetime, and gives those with people's clicks by day. */
export function absorbJournal(lifetime: Lifetime, journal: string): Map<number, PackedTally[]> {
  const byDay = new Map<number, PackedTally[]>();
  for (const line of journal.split('\n')) {
    if (!line) continue;
    const tally = JSON.parse(line) as PackedTally;
    const [day, clicks, bots, qrScans, lastAt] = tally;
    lifetime.bots += bots;
    lifetime.qrScans += qrScans;
    lifetime.lastAt = Math.max(lifetime.lastAt, lastAt);
    if (clicks === 0) continue;
    lifetime.days[day] = (lifetime.days[day] ?? 0) + clicks;
    appendTo(byDay, day, tally);
  }
  return byDay;
}

export function foldDay(day: number, parts: PackedTally[], now: number): PackedTally {
  const tally = sumOfDay(day, parts);
  if (day < firstOpenDay(now)) closeVisitors(tally);
  return packTally(tally);
}
