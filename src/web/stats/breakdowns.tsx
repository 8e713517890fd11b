import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { StatsJson } from '../../clicks/schemas.ts';
import { formatNumber, plural } from '../lib/format.ts';
import { countryLabel, deviceLabel, hourLabel, nameLabel } from './labels.ts';

const TOP = 7;

interface BreakdownProps {
  title: string;
  rows: StatsJson['browsers'];
  label?: (name: string) => string;
  wide?: boolean;
  footer?: ComponentChildren;
}

const Nothing = () => <p class="nothing soft">No clicks in this range</p>;

export const sumOf = (rows: { count: number }[]): number => rows.reduce((sum, { count }) => sum + count, 0);
const peakOf = (rows: { count: number }[]) => Math.max(...rows.map(({ count }) => count));

function Breakdown({ title, rows, label = nameLabel, wide, footer }: BreakdownProps) {
  const [showsAll, setShowsAll] = useState(false);
  const [total, peak] = [sumOf(rows), peakOf(rows)];
  return (
    <section class={wide ? 'card breakdown wide' : 'card breakdown'} aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 && <Nothing />}
      <ol>
        {(showsAll ? rows : rows.slice(0, TOP)).map(({ name, count }) => (
          <li key={name}>
            <span class="bar clip" title={label(name)} style={{ '--share': count / peak }}>
              {label(name)}
            </span>
            <strong>{formatNumber(count)}</strong>
            <span class="share">{count * 100 < total ? '<1' : Math.round((count / total) * 100)}%</span>
          </li>
        ))}
      </ol>
      <div class="breakdown-foot">
        {rows.length > TOP && (
          <button class="text-button" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${rows.length}`}
          </button>
        )}
        {footer}
      </div>
    </section>
  );
}

function Hours({ hours }: { hours: StatsJson['clicks_by_hour'] }) {
  const peak = peakOf(hours);
  return (
    <section class="card breakdown" aria-label="Time of day">
      <h2>Time of day</h2>
      {peak === 0 ? (
        <Nothing />
      ) : (
        <>
          <div class="hours">
            {hours.map(({ hour, count }) => {
              const label = `${hourLabel(hour)}: ${plural(count, 'click')}`;
              return <span role="img" aria-label={label} title={label} style={{ '--share': count / peak }} />;
            })}
          </div>
          <div class="hour-ticks hint" aria-hidden="true">
            {[0, 6, 12, 18].map((hour) => (
              <span>{hourLabel(hour)}</span>
            ))}
          </div>
        </>
      )}
    </section>
  );
}

const Credit = () => (
  <a class="hint" href="https://db-ip.com" target="_blank" rel="noreferrer">
    IP Geolocation by DB-IP
  </a>
);

export const Breakdowns = ({ stats }: { stats: StatsJson }) => (
  <div class="breakdowns">
    <Breakdown title="Referrers" rows={stats.referrers} />
    <Breakdown title="Countries" rows={stats.countries} label={countryLabel} footer={<Credit />} />
    <Breakdown title="Browsers" rows={stats.browsers} />
    <Breakdown title="Operating systems" rows={stats.os} />
    <Breakdown title="Devices" rows={stats.devices} label={deviceLabel} />
    <Hours hours={stats.clicks_by_hour} />
    {stats.destinations.length > 0 && <Breakdown wide title="Destinations" rows={stats.destinations} />}
    <Breakdown wide title="User agents" rows={stats.user_agents} />
  </div>
);
