import type { StatsJson } from '../../clicks/schemas.ts';
import { saveFile } from '../lib/save-file.ts';
import { hourLabel } from './labels.ts';

const TOTALS = ['total_clicks', 'imported_clicks', 'bot_clicks', 'qr_scans'] as const;
const BREAKDOWNS = ['referrers', 'countries', 'browsers', 'os', 'devices', 'destinations', 'user_agents'] as const;

/** Everything on the stats page as one table. */
export async function downloadCsv(stats: StatsJson): Promise<void> {
  const { default: Papa } = await import('papaparse');
  const data = [
    ...stats.clicks_by_day.map(({ date, count }) => ['clicks_by_day', date, count, stats.tz]),
    ...stats.clicks_by_hour.map(({ hour, count }) => ['clicks_by_hour', hourLabel(hour), count, stats.tz]),
    ...stats.unique_visitors.by_day.map(({ date, count }) => ['estimated_visitors', date, count, 'UTC']),
    ...BREAKDOWNS.flatMap((metric) => stats[metric].map(({ name, count }) => [metric, name, count, 'UTC'])),
    ...TOTALS.map((name) => ['all_time', name, stats[name], '']),
  ];
  // Visitors choose their own user agents, which a spreadsheet must not run.
  const csv = Papa.unparse({ fields: ['metric', 'name', 'count', 'time_zone'], data }, { escapeFormulae: true });
  saveFile(`${stats.code}-${stats.from}-to-${stats.to}.csv`, new Blob([csv], { type: 'text/csv' }));
}
