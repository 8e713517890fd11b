import type { Log } from '../platform/log.ts';
import { StartError } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';

export interface RedisSource {
  /** The settings, with REDIS_URL filled in. */
  settings: Settings;
  stop(): Promise<void>;
}

export async function provideRedis(settings: Settings, _log: Log): Promise<RedisSource> {
  if (!settings.REDIS_URL) throw new StartError('Set REDIS_URL.');
  return { settings, stop: async () => {} };
}
