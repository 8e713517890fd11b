import type { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Log } from '../../platform/log.ts';
import { StartError } from '../../platform/problem.ts';
import type { Settings } from '../../platform/settings.ts';
import { SECOND } from '../../platform/time.ts';
import { openFolder, REDIS_SOCKET, type Folder } from './folder.ts';
import { claimFolder, lockFiles, type Claimant } from './locks.ts';
import { findRedisCommand, spawnRedis } from './process.ts';
import { tell } from './sockets.ts';

// Long enough for a service that is stopping with little to drain.
const RIVAL_MS = 3 * SECOND;

export interface PrivateRedis {
  url: string;
  stop: () => Promise<void>;
}

const answers = async (folder: Folder) => (await tell(folder.socket(REDIS_SOCKET), 'PING')).startsWith('+PONG');

/** Runs Redis, and again whenever it ends. Resolves once the data is loaded, with a function that stops it. */
async function supervise(folder: Folder, claim: Server, settings: Settings, log: Log): Promise<() => Promise<void>> {
  const command = findRedisCommand();
  const filesLock = await lockFiles(folder);
  const start = () => spawnRedis(command, folder, settings.REDIS_FSYNC, filesLock);
  let redis = start();

  const slow = setTimeout(() => log.info(`Loading the data in ${settings.DATA_DIR}`), SECOND);
  let lastWords: string | undefined;
  void redis.ended.then((output) => (lastWords = output));
  while (lastWords === undefined && !(await answers(folder))) await sleep(10);
  clearTimeout(slow);
  if (lastWords !== undefined) throw new StartError(`Redis could not start in ${folder.path}:\n${lastWords}`);

  let stopping = false;
  const restarts = (async () => {
    for (let notBefore = 0; ; notBefore = Date.now() + SECOND) {
      const output = await redis.ended;
      if (!stopping) log.warn({ output }, 'The private Redis ended, and is being started again');
      if (!stopping) await sleep(Math.max(0, notBefore - Date.now()));
      if (stopping) return;
      redis = start();
    }
  })();

  return async () => {
    stopping = true;
    redis.stop();
    await restarts;
    filesLock.close();
    claim.close();
  };
}

/** Starts the Redis in DATA_DIR. While a service runs it, `admin` shares that one and another service is refused. */
export async function startPrivateRedis(settings: Settings, log: Log, claimant: Claimant): Promise<PrivateRedis> {
  const folder = openFolder(settings.DATA_DIR);
  const url = pathToFileURL(folder.socket(REDIS_SOCKET)).href.replace('file:', 'unix:');

  // Pauses are random, so that two that came at once do not meet again.
  for (const patience = Date.now() + RIVAL_MS; ; await sleep(20 + Math.random() * 100)) {
    const { claim, rival } = await claimFolder(folder, claimant);
    if (claim) return { url, stop: await supervise(folder, claim, settings, log) };
    if (rival !== 'serve') continue;
    if (claimant === 'admin' && (await answers(folder))) return { url, stop: async () => {} };
    if (Date.now() < patience) continue;
    throw new StartError(
      claimant === 'serve'
        ? `Another Shorthop is using ${settings.DATA_DIR}. Stop it, change DATA_DIR, or give both one REDIS_URL.`
        : `Shorthop is running on ${settings.DATA_DIR}, but its Redis is not ready. Try again shortly.`,
    );
  }
}
