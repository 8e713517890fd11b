import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

export const OLDEST_REDIS = 7;

/** Where conda-forge's Redis goes: inside the checkout, so that it needs no root and leaves with the folder. */
export const CONDA_PREFIX = resolve(import.meta.dirname, '../.tools/redis');

// Debian's "check-rdb" is the server under another name, from a package that starts no service.
const REDIS_NAMES = ['redis-server', 'valkey-server', 'redis-check-rdb', 'valkey-check-rdb'];
const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_BROWSERS = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

/** Every file on PATH that has one of these names. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).filter(existsSync);
}

function isRecentRedis(path) {
  const { stdout } = spawnSync(path, ['--version'], { argv0: 'redis-server', encoding: 'utf8' });
  return Number(/ v=(\d+)\./.exec(stdout ?? '')?.[1]) >= OLDEST_REDIS;
}

/** The path of a Redis or Valkey server that is new enough, if there is one. */
export const findRedis = () => [...onPath(...REDIS_NAMES), `${CONDA_PREFIX}/bin/redis-server`].find(isRecentRedis);

/** The path of a browser for the tests, if there is one. CHROMIUM_PATH names one that is installed elsewhere. */
export const findChromium = () =>
  process.env.CHROMIUM_PATH || [...onPath(...CHROMIUM_NAMES), ...MAC_BROWSERS].find(existsSync);
