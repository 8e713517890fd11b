import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ensureAdmin } from '../accounts/first-admin.ts';
import { createAccountStore } from '../accounts/store.ts';
import { createLog } from '../platform/log.ts';
import { checkFormatVersion } from '../platform/redis/format-version.ts';
import { loadSettings } from '../platform/settings.ts';
import { provideRedis } from './redis-source.ts';
import { startServing } from './serving.ts';
import { openStores } from './stores.ts';

export async function serve(): Promise<void> {
  const given = loadSettings();
  const readable = process.stdout.isTTY === true;
  const log = await createLog(given.LOG_LEVEL, readable);
  const source = await provideRedis(given, log);
  const { settings } = source;

  const stores = await openStores(settings, log);
  await checkFormatVersion(stores.redis);
  const setupUrl = settings.ROLES.includes('api')
    ? await ensureAdmin(createAccountStore(stores.redis, stores.writes), settings)
    : undefined;
  await stores.close();

  const thread = settings.ROLES.includes('worker')
    ? new Worker(new URL('background-thread.js', import.meta.url), { workerData: { settings, readable } })
    : undefined;
  const stopServing = await startServing(settings, log);
  log.info({ port: settings.PORT, roles: settings.ROLES }, `Shorthop is serving ${settings.baseUrl}`);
  // A secret, so not for the log.
  if (setupUrl) process.stderr.write(`Make the first admin at ${setupUrl}\n`);

  await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  await stopServing();
  thread?.postMessage('stop');
  if (thread) await once(thread, 'exit');
  await source.stop();
}
