import { batched } from '../platform/batch.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript, type Script } from '../platform/redis/script.ts';
import { digest } from '../platform/secrets.ts';
import type { Rate } from '../platform/settings.ts';
import type { Usage } from './usage.ts';

const windowScript = loadScript(import.meta.url, 'window');
const bucketScript = loadScript(import.meta.url, 'bucket');

interface Claim {
  /** The quota and whose share of it. */
  name: string;
  rate: Rate;
  /** Less is granted where less remains. A window also takes a negative amount as a refund, and 0 to be read. */
  amount: number;
}

type Reply = [granted: number, remaining: number, resetInMs: number, retryInMs?: number];

export type QuotaStore = ReturnType<typeof createQuotaStore>;

export function createQuotaStore(redis: Redis) {
  /** One client's parallel claims are made as one, and what is granted is dealt out in order. */
  async function claimAll(script: Script, claims: Claim[]): Promise<Usage[]> {
    const merged: Claim[] = [];
    const spending = new Map<string, number>();
    const places = claims.map((claim) => {
      const place = claim.amount > 0 ? spending.get(claim.name) : undefined;
      if (place !== undefined) merged[place]!.amount += claim.amount;
      else if (claim.amount > 0) spending.set(claim.name, merged.length);
      return place ?? merged.push({ ...claim }) - 1;
    });
    // Hashed, so that no address or e-mail address stands in a key.
    const calls = merged.map(({ name, rate, amount }) => ({
      keys: [`q:${digest(name, 16)}`],
      args: [rate.limit, rate.periodMs, amount],
    }));
    const replies = await redis.runMany<Reply>(script, calls);

    const now = Date.now();
    const undealt = replies.map(([granted]) => Math.max(0, granted));
    return claims.map(({ amount, rate }, at) => {
      const place = places[at]!;
      const reply = replies[place]!;
      const granted = Math.max(0, Math.min(amount, undealt[place]!));
      const remaining = reply[1] + (undealt[place]! -= granted);
      return { granted, limit: rate.limit, remaining, resetAt: now + reply[2], retryAt: now + (reply[3] ?? reply[2]) };
    });
  }

  return {
    window: batched<Claim, Usage>((claims) => claimAll(windowScript, claims)),
    bucket: batched<Claim, Usage>((claims) => claimAll(bucketScript, claims)),
  };
}
