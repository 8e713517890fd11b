import type { Link } from '../links/link.ts';
import { Problem } from '../platform/problem.ts';
import { DAY, HOUR, isoTime } from '../platform/time.ts';
import { firstKeptDay } from './history.ts';
import type { StatsJson, StatsQuery } from './schemas.ts';
import { spellOut } from './shorthand.ts';
import type { StatsStore } from './store.ts';
import {
  addBreakdowns,
  addTimesAndVisitors,
  BREAKDOWNS,
  CAPS,
  dayOf,
  emptyTally,
  largest,
  QUARTER,
  visitorsOf,
  type Breakdown,
} from './tally.ts';
import { wallClockIn } from './zone.ts';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 3660;

const dateOf = (day: number) => isoTime(day * DAY).slice(0, 10);
const daysFrom = (first: number, last: number) =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

/** The days asked for, on the zone's calendar, and the UTC days that they touch. */
function rangeOf(query: StatsQuery, now: number) {
  const wallClock = wallClockIn(query.tz);
  const last = dayOf(query.to ? Date.parse(query.to) : wallClock(now));
  const first = query.from ? dayOf(Date.parse(query.from)) : last - DEFAULT_DAYS + 1;
  if (first > last || last - first >= MAX_DAYS) {
    const fix = first > last ? 'that is not after' : `less than ${MAX_DAYS} days before`;
    throw new Problem('ERR_INVALID_QUERY', `from: give a day ${fix} ${query.to ? '"to"' : 'today'}.`, {
      field: 'from',
    });
  }
  const firstUtc = dayOf(wallClock(first * DAY - 1)) >= first ? first - 1 : first;
  const lastUtc = dayOf(wallClock((last + 1) * DAY)) <= last ? last + 1 : last;
  return { wallClock, first, last, firstUtc, lastUtc };
}

export async function reportStats(
  stats: StatsStore,
  link: Link,
  query: StatsQuery,
  retentionDays: number,
  now = Date.now(),
): Promise<Omit<StatsJson, 'code' | 'short_url'>> {
  const { wallClock, first, last, firstUtc, lastUtc } = rangeOf(query, now);
  const history = await stats.history(link, firstUtc, lastUtc, now);

  const days = daysFrom(first, last);
  const byDay = days.map((day) => (history.details.has(day) ? 0 : (history.days[day] ?? 0)));
  const byHour = Array.from({ length: 24 }, () => 0);
  const visitors = new Map<number, number>();
  const whole = emptyTally(firstUtc);
  for (const [day, parts] of history.details) {
    const tally = emptyTally(day);
    for (const part of parts) {
      addBreakdowns(whole, part);
      addTimesAndVisitors(tally, part);
    }
    tally.clicks = history.days[day] ?? 0;
    visitors.set(day, visitorsOf(tally));
    for (const [quarter, clicks] of tally.quarters) {
      const time = wallClock(day * DAY + quarter * QUARTER);
      if (dayOf(time) < first || dayOf(time) > last) continue;
      byDay[dayOf(time) - first]! += clicks;
      byHour[Math.floor((time % DAY) / HOUR)]! += clicks;
    }
  }

  const firstKept = firstKeptDay(now, retentionDays);
  // Equal counts come in order of name, so that an answer does not change when the journal is folded.
  const ranked = (name: Breakdown) =>
    largest(new Map([...whole[name]].sort(([a], [b]) => (a < b ? 1 : -1))), CAPS[name]).map(([label, count]) => ({
      name: name === 'user_agents' ? spellOut(label) : label,
      count,
    }));
  return {
    total_clicks: sum(Object.values(history.days)) + (link.importedClicks ?? 0),
    imported_clicks: link.importedClicks ?? 0,
    bot_clicks: history.bots,
    qr_scans: history.qrScans,
    last_click_at: history.lastAt ? isoTime(history.lastAt) : null,
    from: dateOf(first),
    to: dateOf(last),
    tz: query.tz,
    range_clicks: sum(byDay),
    clicks_by_day: days.map((day, at) => ({ date: dateOf(day), count: byDay[at]! })),
    clicks_by_hour: byHour.map((count, hour) => ({ hour, count })),
    detail_since: dateOf(firstKept),
    unique_visitors: {
      estimate: true,
      tz: 'UTC',
      by_day: daysFrom(Math.max(firstUtc, firstKept), lastUtc).map((day) => ({
        date: dateOf(day),
        count: visitors.get(day) ?? 0,
      })),
    },
    breakdown_range: {
      tz: 'UTC',
      from: dateOf(Math.min(lastUtc, Math.max(firstUtc, firstKept))),
      to: dateOf(lastUtc),
      clicks: whole.clicks,
    },
    ...(Object.fromEntries(BREAKDOWNS.map((name) => [name, ranked(name)])) as Pick<StatsJson, Breakdown>),
  };
}
