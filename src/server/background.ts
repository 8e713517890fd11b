import { scanJobs } from '../abuse/jobs/scan.ts';
import { sweepJob } from '../abuse/jobs/sweep.ts';
import { aggregateClicks } from '../clicks/aggregator.ts';
import { createCountryFinder } from '../clicks/country.ts';
import { upkeepJob } from '../links/jobs.ts';
import { repeatJob } from '../platform/jobs.ts';
import type { Log } from '../platform/log.ts';
import type { Settings } from '../platform/settings.ts';
import { createFeatures } from './features.ts';
import type { Stop } from './processes/lifecycle.ts';
import { openStores } from './stores.ts';

/** The `worker` role: counts clicks and runs the jobs. */
export async function startBackground(settings: Settings, log: Log): Promise<Stop> {
  // Outages are logged by the serving side, which every instance has.
  const stores = await openStores(settings, log.child({}, { level: 'silent' }));
  const features = createFeatures({ ...stores, log });
  const jobs = [upkeepJob(features), sweepJob(features), ...scanJobs(features)];
  const stopping = new AbortController();
  const running = Promise.all([
    aggregateClicks({ ...features, countryOf: createCountryFinder(settings.GEOIP_FILE) }, stopping.signal),
    ...jobs.map((job) => repeatJob(job, features.redis, log, stopping.signal)),
  ]);

  return async () => {
    stopping.abort();
    await running;
    await stores.close();
  };
}
