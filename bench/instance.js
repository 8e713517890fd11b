import { times, until } from '../test/support/processes.js';
import { startRedisServer } from '../test/support/redis.js';
import { ADMIN, startInstance } from '../test/support/shorthop.js';
import { succeeded, timed } from './measure.js';

// Every quota is counted, and none is reached.
const QUOTAS = Object.fromEntries(
  ['CREATE', 'REPORT', 'LOGIN', 'API', 'ACCOUNT', 'REDIRECT'].map((name) => [`QUOTA_${name}`, '1000000000/1h']),
);

export const usedMemory = async (redis) => Number(/used_memory:(\d+)/.exec(await redis.command('INFO', 'memory'))[1]);

/** Shorthop on a Redis of its own, with `size` links imported by its admin: 100-character URLs, one in ten tagged. */
export async function startSeeded(size, fsync, settings = {}) {
  const redis = await startRedisServer('--appendfsync', fsync);
  const app = await startInstance({ ...QUOTAS, ...ADMIN, REDIS_URL: redis.url, ...settings }, { quiet: true });
  const token = await app.admin();
  const codes = times(size, (n) => `b${n.toString(36).padStart(6, '0')}`);
  const rows = codes.map(
    (code, n) =>
      `${`https://example.org/${n === 0 ? 'zyzzyva' : 'page'}/${n}/`.padEnd(100, 'x')},${code},${n % 10 ? '' : 'tenth'}`,
  );
  const body = Buffer.from(`url,code,tags\n${rows.join('\n')}`);

  const before = await usedMemory(redis);
  const importMs = size ? await timed(async () => succeeded(await app.post('/import', { body, token }))) : 0;
  const settle = async () => {
    await until(async () => (await app.get('/admin/clicks', { token })).json.backlog_bytes === 0, 120);
    await until(async () => /aof_rewrite_in_progress:0/.test(await redis.command('INFO', 'persistence')), 120);
  };
  await settle();
  const bytesPerLink = ((await usedMemory(redis)) - before) / size;
  return {
    app,
    redis,
    token,
    codes,
    fsync,
    importMs,
    bytesPerLink,
    settle,
    stop: () => Promise.all([app.stop(), redis.stop()]),
  };
}
