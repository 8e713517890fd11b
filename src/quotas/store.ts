import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { digest } from '../platform/secrets.ts';
import type { Rate } from '../platform/settings.ts';
import type { Usage } from './usage.ts';

const windowScript = loadScript(import.meta.url, 'window');
const bucketScript = loadScript(import.meta.url, 'bucket');

// Hashed, so that no address or e-mail address stands in a key.
const keyOf = (name: string, subject: string) => `q:${digest(`${name} ${subject}`, 16)}`;

export type QuotaStore = ReturnType<typeof createQuotaStore>;

export function createQuotaStore(redis: Redis) {
  return {
    /** Spends up to `amount` of a window. A negative amount refunds, and 0 only reads. */
    async window(name: string, subject: string, { limit, periodMs }: Rate, amount: number): Promise<Usage> {
      type Reply = [granted: number, remaining: number, resetInMs: number];
      const reply = await redis.run<Reply>(windowScript, [keyOf(name, subject)], [limit, periodMs, amount]);
      return { granted: reply[0], limit, remaining: reply[1], resetAt: Date.now() + reply[2] };
    },

    async bucket(name: string, subject: string, { limit, periodMs }: Rate): Promise<Usage> {
      type Reply = [granted: number, remaining: number, fullInMs: number, nextInMs: number];
      const reply = await redis.run<Reply>(bucketScript, [keyOf(name, subject)], [limit, periodMs]);
      const now = Date.now();
      return { granted: reply[0], limit, remaining: reply[1], resetAt: now + reply[2], retryAt: now + reply[3] };
    },
  };
}
