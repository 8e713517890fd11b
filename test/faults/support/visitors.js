import { metricsOf } from '../../support/metrics.js';
import { times, until } from '../../support/processes.js';
import { resultOf, startLoad } from './load.js';

/** Returns once all that these instances have taken is counted. Each writes its clicks in order, so one more marks the end. */
export async function clicksSettle(api, redirectors = [api]) {
  const marker = await until(() => api.create());
  for (const app of redirectors) await until(async () => (await app.visit(marker.code)).location);
  await api.stats(marker, undefined, (stats) => stats.total_clicks >= redirectors.length);
  await until(async () => (await metricsOf(api)).click_backlog_bytes === 0);
}

/** Visits a few links without pause, and keeps a ledger of the answers. The first instance has the API. */
export async function startVisitors(t, apps, lanes = 8) {
  const [api] = apps;
  const links = await Promise.all(times(12, (at) => api.create({ url: `https://example.com/visited/${at}` })));
  const ledger = links.map(() => ({ redirected: 0, cut: 0 }));
  const others = {};

  const visit = async (app, at) => {
    const result = await resultOf(app.visit(links[at].code));
    if (result === links[at].url) return ++ledger[at].redirected;
    if (result === 'cut') ledger[at].cut++;
    if (result !== 'refused') others[result] = (others[result] ?? 0) + 1;
    return false;
  };
  // Every instance has seen every link before anything fails.
  for (const app of apps) for (const at of links.keys()) await visit(app, at);
  const load = startLoad(t, lanes, (turn, lane) => visit(apps[lane % apps.length], turn % links.length));

  return {
    advance: load.advance,

    /** Clicks `missing` were answered and not counted; `extra` were counted beyond even the visits that were cut off. */
    async finish() {
      await load.stop();
      await clicksSettle(api, apps);
      const sums = { redirected: 0, counted: 0, missing: 0, extra: 0 };
      for (const [at, { redirected, cut }] of ledger.entries()) {
        const counted = (await api.stats(links[at])).total_clicks;
        sums.redirected += redirected;
        sums.counted += counted;
        sums.missing += Math.max(0, redirected - counted);
        sums.extra += Math.max(0, counted - redirected - cut);
      }
      t.log(JSON.stringify({ ...sums, others }));
      return { missing: sums.missing, extra: sums.extra, others };
    },
  };
}
