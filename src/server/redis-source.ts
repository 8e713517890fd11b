import type { Log } from '../platform/log.ts';
import type { Settings } from '../platform/settings.ts';
import type { Claimant } from './private-redis/locks.ts';
import { startPrivateRedis } from './private-redis/private-redis.ts';
import { checkRedis } from './redis-safety.ts';

export interface RedisSource {
  /** The settings, with REDIS_URL filled in. */
  settings: Settings;
  stop(): Promise<void>;
}

/** The Redis in REDIS_URL, once it is found fit to keep links, or else a private one. */
export async function provideRedis(settings: Settings, log: Log, claimant: Claimant = 'serve'): Promise<RedisSource> {
  if (settings.REDIS_URL) {
    await checkRedis(settings, log);
    return { settings, stop: async () => {} };
  }
  const { url, stop } = await startPrivateRedis(settings, log, claimant);
  return { settings: { ...settings, REDIS_URL: url }, stop };
}
