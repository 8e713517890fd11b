import { CHROME } from '../test/support/http.js';
import { times } from '../test/support/processes.js';
import { feedClicks, storesOf } from '../test/support/stores.js';
import { startSeeded } from './instance.js';
import { median, ms, printTable, succeeded, timed, whole } from './measure.js';

const DAY = 86_400_000;
const skewed = (range) => Math.floor(range ** Math.random());

/** Stats of 90 days for a link with 100,000 clicks and one with 10 million, all counted from the streams. */
export async function history() {
  const { app, token, codes, settle, stop } = await startSeeded(2, 'everysec');
  const closers = [];
  const stores = await storesOf({ teardown: (close) => closers.push(close) }, app.env);
  const start = Date.now() - 89 * DAY;
  const query = `from=${new Date(start).toISOString().slice(0, 10)}&tz=America/New_York`;
  const rows = [];

  for (const [at, clicks] of [100_000, 10_000_000].entries()) {
    const click = (n) => ({
      at: Math.floor(start + (89 * DAY * n) / clicks),
      network: `${30 + skewed(190)}.${skewed(250)}.${skewed(250)}.0`,
      referrerHost: `site${skewed(2000)}.example`,
      userAgent: `${CHROME} Edg/${skewed(500)}`,
    });
    for (let fed = 0; fed < clicks; fed += 100_000) {
      await feedClicks(
        stores,
        { code: codes[at] },
        times(100_000, (n) => click(fed + n)),
      );
      if (fed % 500_000 === 0) await settle();
    }
    await settle();
    const read = async () => succeeded(await app.get(`/links/${codes[at]}/stats?${query}`, { token })).json;
    const took = [];
    while (took.length < 41) took.push(await timed(read));
    rows.push([whole((await read()).total_clicks), ms(median(took))]);
  }
  printTable('Stats over 90 days', ['Clicks', 'Answer in'], rows);
  await Promise.all([...closers.map((close) => close()), stop()]);
}
