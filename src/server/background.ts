import { scanJobs } from '../abuse/jobs/scan.ts';
import { sweepJob } from '../abuse/jobs/sweep.ts';
import { aggregateClicks } from '../clicks/aggregator.ts';
import { createCountryFinder } from '../clicks/country.ts';
import { upkeepJob } from '../links/jobs.ts';
import { repeatJob } from '../platform/jobs.ts';
import type { Log } from '../platform/log.ts';
import type { Settings } from '../platform/settings.ts';
import { createFeatures } from './features.ts';
import { openStores } from './stores.ts';

/** The `worker` role: counts clicks and runs the jobs until `signal` aborts. */
export async function runBackground(settings: Settings, log: Log, signal: AbortSignal): Promise<void> {
  const features = createFeatures(await openStores(settings, log));
  const jobs = [upkeepJob(features), sweepJob(features), ...scanJobs(features)];
  await Promise.all([
    aggregateClicks({ ...features, countryOf: createCountryFinder(settings.GEOIP_FILE) }, signal),
    ...jobs.map((job) => repeatJob(job, features.redis, log, signal)),
  ]);
  await features.close();
}
