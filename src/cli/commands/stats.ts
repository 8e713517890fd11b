import type { StatsJson } from '../../clicks/schemas.ts';
import { chunks } from '../../platform/batch.ts';
import { connect } from '../client/api.ts';
import { askAbout, nameOf } from '../client/link-name.ts';
import { print, printJson, printTable } from '../output.ts';

const EIGHTHS = ' ▁▂▃▄▅▆▇█';
const CHART = { width: 62, height: 5 };
const TOP = 5;
const BAR_WIDTH = 12;
const BREAKDOWNS = {
  referrers: 'Referrers',
  countries: 'Countries',
  browsers: 'Browsers',
  os: 'Systems',
  devices: 'Devices',
};

interface Options {
  domain?: string;
  from?: string;
  to?: string;
  tz?: string;
  json?: boolean;
}

function printChart({ clicks_by_day, from, to }: StatsJson): void {
  const daysEach = Math.ceil(clicks_by_day.length / CHART.width);
  const counts = chunks(clicks_by_day, daysEach).map((days) => days.reduce((sum, { count }) => sum + count, 0));
  const most = Math.max(...counts);
  const columnWidth = counts.length * 2 <= CHART.width ? 2 : 1;
  const margin = `${most}`.length;
  for (let row = CHART.height - 1; row >= 0; row--) {
    const columns = counts.map((count) => {
      const eighths = Math.ceil((count / most) * CHART.height * 8) - row * 8;
      return EIGHTHS[Math.max(0, Math.min(8, eighths))]!.repeat(columnWidth);
    });
    print(`${(row === CHART.height - 1 ? `${most}` : '').padStart(margin)} │${columns.join('')}`.trimEnd());
  }
  const width = counts.length * columnWidth;
  print(`${'0'.padStart(margin)} └${'─'.repeat(width)}`);
  const unit = daysEach > 1 ? `  (${daysEach} days a column)` : '';
  print(`${' '.repeat(margin + 2)}${from} ${to.padStart(width - from.length - 1)}${unit}`);
}

export async function stats(typed: string, { domain, from, to, tz, json }: Options): Promise<void> {
  const api = connect();
  // An unknown zone in the environment comes back as undefined or Etc/Unknown.
  const zone = tz ?? Intl.DateTimeFormat().resolvedOptions().timeZone?.replace('Etc/Unknown', 'UTC');
  const report = await askAbout<StatsJson>(api, 'GET', await nameOf(api, typed, domain), '/stats', {
    from,
    to,
    tz: zone,
  });
  if (json) return printJson(report);

  print(report.short_url);
  const imported = report.imported_clicks ? `, of them imported ${report.imported_clicks}` : '';
  print(`Clicks ${report.total_clicks}${imported}; QR scans ${report.qr_scans}; bots ${report.bot_clicks}`);
  print(`From ${report.from} to ${report.to} (${report.tz}): ${report.range_clicks}`);
  if (report.range_clicks === 0) return;
  print();
  printChart(report);
  for (const [key, heading] of Object.entries(BREAKDOWNS) as [keyof typeof BREAKDOWNS, string][]) {
    if (report[key].length === 0) continue;
    print();
    print(heading);
    const bar = (count: number) => '█'.repeat(Math.ceil((count / report.breakdown_range.clicks) * BAR_WIDTH));
    printTable(report[key].slice(0, TOP).map(({ name, count }) => ['', count, bar(count).padEnd(BAR_WIDTH), name]));
  }
}
