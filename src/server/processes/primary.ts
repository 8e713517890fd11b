import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLog, type Log } from '../../platform/log.ts';
import { isProblem } from '../../platform/problem.ts';
import { checkFormatVersion } from '../../platform/redis/format-version.ts';
import { loadSettings, type Settings } from '../../platform/settings.ts';
import { SECOND } from '../../platform/time.ts';
import type { Launch } from './channel.ts';
import { BACKGROUND_THREAD, SERVING_PROCESS, type ChildKind } from './kinds.ts';
import { surviveRejections, type Stop } from './lifecycle.ts';
import { createMetricsPool } from './metrics-pool.ts';
import { supervise } from './supervisor.ts';
import { provideRedis } from '../redis-source.ts';
import { openStores } from '../stores.ts';

/** Checks files and readies the database, once for all processes. Gives the link at which to make the first admin, if one is wanted. */
async function prepare(settings: Settings, log: Log): Promise<string | undefined> {
  if (settings.GEOIP_FILE) (await import('../../clicks/country.ts')).checkCountryFile(settings.GEOIP_FILE);
  const stores = await openStores(settings, log);
  try {
    await checkFormatVersion(stores.redis);
    if (!settings.ROLES.includes('api')) return undefined;
    const { ensureAdmin } = await import('../../accounts/first-admin.ts');
    const { createAccountStore } = await import('../../accounts/store.ts');
    return await ensureAdmin(createAccountStore(stores.redis, stores.writes), settings).catch((error: Error) => {
      // A Redis that takes no writes still serves visits, which must not wait for a set-up link.
      if (settings.ADMIN_EMAIL || !isProblem(error, 'ERR_STORE_UNAVAILABLE')) throw error;
      log.warn({ reason: error.message }, 'There may be no admin yet, and no link to make one could be saved');
      return undefined;
    });
  } finally {
    await stores.close();
  }
}

/** Starts the parts that use Redis, and notes in `stops` how to stop each. Children stop when `signal` aborts. */
async function start(launch: Launch, log: Log, signal: AbortSignal, stops: Stop[]): Promise<void> {
  const { settings } = launch;
  const setupUrl = await prepare(settings, log);
  const pool = createMetricsPool();

  function keepRunning(kind: ChildKind): Promise<void> {
    const { started, ended } = supervise(kind, { launch, pool, log, signal });
    stops.push(() => ended);
    return started;
  }

  // A worker alone answers only probes.
  const processes = settings.ROLES.every((role) => role === 'worker') ? 1 : settings.WORKERS;
  if (processes > 1) await Promise.all(Array.from({ length: processes }, () => keepRunning(SERVING_PROCESS)));
  else stops.push(await (await import('../serving.ts')).startServing(settings, log, pool.sum));
  if (signal.aborted) return;
  log.info({ port: settings.PORT, roles: settings.ROLES, processes }, `Shorthop is serving ${settings.baseUrl}`);
  // A secret, so not for the log.
  if (setupUrl) process.stderr.write(`Make the first admin at ${setupUrl}\n`);

  // If it fails to start, it is logged and replaced as after any other failure, and visits go on meanwhile.
  if (settings.ROLES.includes('worker')) keepRunning(BACKGROUND_THREAD).catch(() => {});
}

/** Starts the service, and once `stopAsked`, drains it and ends the process. */
export async function runPrimary(stopAsked: Promise<void>, onStarted: () => void): Promise<never> {
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  const stopping = stopAsked.then(() => stopper.abort());
  // A start that is asked to stop gets a moment to finish; one that is waiting for Redis has nothing to drain.
  const givenUp = stopping.then(() => sleep(SECOND, undefined));

  const given = loadSettings();
  const readable = process.stdout.isTTY === true;
  const log = await createLog(given.LOG_LEVEL, readable);
  surviveRejections(log);

  const source = await Promise.race([provideRedis(given, log), givenUp]);
  const stops: Stop[] = [];
  try {
    if (source)
      await Promise.race([start({ settings: source.settings, readable }, log, stopper.signal, stops), givenUp]);
    onStarted();
    await stopping;
  } finally {
    stopper.abort();
    await Promise.all(stops.map((stop) => stop()));
    await source?.stop();
  }
  // Clicks may still be trying to reach a Redis that is away.
  process.exit(0);
}
