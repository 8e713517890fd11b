import { useState } from 'preact/hooks';
import type { StatsJson } from '../../clicks/schemas.ts';
import { formatCompact, formatNumber, localToday } from '../lib/format.ts';
import { sumOf } from './breakdowns.tsx';
import { Chart, type Point } from './chart.tsx';
import { hourLabel, longDay, shortDay } from './labels.ts';

const byDay = (days: StatsJson['clicks_by_day']): Point[] =>
  days.map(({ date, count }) => ({ tick: shortDay(date), label: longDay(date), count }));

/** A single day is drawn by the hour, for as long as its hours are kept. */
function clickPoints(stats: StatsJson): Point[] {
  if (stats.from !== stats.to || stats.from < stats.detail_since) return byDay(stats.clicks_by_day);
  const begun = stats.to === localToday() ? new Date().getHours() + 1 : 24;
  return stats.clicks_by_hour
    .slice(0, begun)
    .map(({ hour, count }) => ({ tick: hourLabel(hour), label: hourLabel(hour), count }));
}

const Figure = ({ name, count, note }: { name: string; count: number; note: string }) => (
  <>
    <span class="name">{name}</span>
    <strong title={formatNumber(count)}>{count < 1e6 ? formatNumber(count) : formatCompact(count)}</strong>
    <span class="hint">{note}</span>
  </>
);

export function Overview({ stats }: { stats: StatsJson }) {
  const [noun, setNoun] = useState<'click' | 'visitor'>('click');
  // By UTC day, so these can reach past the range, which still has no more visitors than clicks.
  const visitors = stats.unique_visitors.by_day;
  const imported = stats.imported_clicks > 0 && `${formatCompact(stats.imported_clicks)} of them imported`;
  return (
    <section class="card overview" aria-label="Overview">
      <div class="figures">
        <button aria-pressed={noun === 'click'} onClick={() => setNoun('click')}>
          <Figure name="Clicks" count={stats.range_clicks} note="In this range" />
        </button>
        <button aria-pressed={noun === 'visitor'} onClick={() => setNoun('visitor')}>
          <Figure name="Unique visitors" count={Math.min(sumOf(visitors), stats.range_clicks)} note="Estimate" />
        </button>
        <div>
          <Figure name="Total clicks" count={stats.total_clicks} note={imported || 'All time'} />
        </div>
        <div>
          <Figure name="QR scans" count={stats.qr_scans} note="All time" />
        </div>
        <div>
          <Figure name="Bots" count={stats.bot_clicks} note="All time" />
        </div>
      </div>
      <Chart noun={noun} points={noun === 'click' ? clickPoints(stats) : byDay(visitors)} />
    </section>
  );
}
