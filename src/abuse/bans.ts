import { hostOf, isAddress, suffixesOf } from '../links/hosts.ts';
import { batched, chunks } from '../platform/batch.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { digest } from '../platform/secrets.ts';

const DOMAINS = 'blocklist';
const CONDEMNED = 'condemned';
const CHUNK = 2000;

// What can be added to a URL, or changed in it, and still lead to the same page: scheme, closing dot, empty query, fragment.
const ESSENCE = /^https?:\/\/([^/]*?)\.?((?::\d+)?\/[^#]*?)\??(?:#|$)/;

/** Stands for a URL among the condemned. */
export function fingerprintOf(url: string): string {
  const [, host, rest] = ESSENCE.exec(url) ?? [];
  return digest(`${host}${rest}`);
}

/** The scheme and host of a stored URL, which always has a path. */
const originOf = (url: string) => url.slice(0, url.indexOf('/', 8));

function namesOf(origin: string): string[] {
  const host = hostOf(new URL(origin));
  return isAddress(host) ? [host] : suffixesOf(host);
}

export interface Ban {
  /** The entry of the blocklist that covers the URL. */
  domain?: string;
  /** Who condemned the URL itself: `admin`, or the scanner's engine count and report address. */
  condemnedBy?: string;
}

export type Bans = ReturnType<typeof createBans>;

/** The domain blocklist, and single URLs that an admin or the scanner condemned. */
export function createBans(redis: Redis) {
  /** For each URL, the listed domain that it is at or under. */
  async function listedAmong(urls: string[]): Promise<(string | undefined)[]> {
    const origins = urls.map(originOf);
    const namesByOrigin = new Map([...new Set(origins)].map((origin) => [origin, namesOf(origin)]));
    const listed = new Set<string>();
    for (const names of chunks([...new Set([...namesByOrigin.values()].flat())], CHUNK)) {
      const scores = await redis.send<unknown[]>('ZMSCORE', DOMAINS, ...names);
      names.forEach((name, at) => scores[at] !== null && listed.add(name));
    }
    return origins.map((origin) =>
      listed.size > 0 ? namesByOrigin.get(origin)!.find((name) => listed.has(name)) : undefined,
    );
  }

  return {
    listedAmong,

    banOf: batched<string, Ban>(
      async (urls) => {
        const [domains, verdicts] = await Promise.all([
          listedAmong(urls),
          redis.send<(string | null)[]>('HMGET', CONDEMNED, ...urls.map(fingerprintOf)),
        ]);
        return urls.map((_, at) => ({ domain: domains[at], condemnedBy: verdicts[at] ?? undefined }));
      },
      { maxSize: 512 },
    ),

    /** Gives how many were new. */
    async addDomains(domains: string[]): Promise<number> {
      let added = 0;
      for (const part of chunks(domains, CHUNK))
        added += await redis.send<number>('ZADD', DOMAINS, ...part.flatMap((domain) => [0, domain]));
      return added;
    },

    removeDomain: async (domain: string) => (await redis.send<number>('ZREM', DOMAINS, domain)) === 1,
    countDomains: () => redis.send<number>('ZCARD', DOMAINS),

    /** In alphabetical order, from those that start with `prefix`. */
    listDomains: (limit: number, after?: string, prefix = '') =>
      redis.send<string[]>(
        'ZRANGEBYLEX',
        DOMAINS,
        after ? `(${after}` : `[${prefix}`,
        `(${prefix}\u{10ffff}`,
        'LIMIT',
        0,
        limit,
      ),

    condemn: (fingerprints: string[], by: string) =>
      redis.send('HSET', CONDEMNED, ...fingerprints.flatMap((fingerprint) => [fingerprint, by])),
    pardon: (fingerprints: string[]) => redis.send<number>('HDEL', CONDEMNED, ...fingerprints),

    async *condemned(): AsyncGenerator<{ fingerprint: string; by: string }> {
      let cursor = '0';
      do {
        const [next, flat] = await redis.send<[string, string[]]>('HSCAN', CONDEMNED, cursor, 'COUNT', 1000);
        for (const [fingerprint, by] of chunks(flat, 2)) yield { fingerprint: fingerprint!, by: by! };
        cursor = next;
      } while (cursor !== '0');
    },
  };
}
