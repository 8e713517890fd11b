import { slotOfLink } from '../links/code.ts';
import { entryOf } from '../links/indexes.ts';
import type { Link } from '../links/link.ts';
import { attachmentKey, recordKey } from '../links/records.ts';
import { badCursor } from '../platform/http/validate.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { REASON_NAMES, type Reason } from './reasons.ts';

const QUEUE = 'review';
const MAX_QUEUED = 100_000;
const reportScript = loadScript(import.meta.url, 'report');

const keyOf = (link: Link) => attachmentKey('r', slotOfLink(link), link.id);

export interface Report {
  network: string;
  reason: Reason;
}

export type Reports = ReturnType<typeof createReports>;

/** Each link's reports, and the queue of links that wait for an admin. */
export function createReports(redis: Redis) {
  const dequeue = (entry: string) => redis.send('ZREM', QUEUE, entry);

  return {
    dequeue,

    /** Gives how many networks have reported the link, or 0 if this one had already. */
    add: (link: Link, { network, reason }: Report) =>
      redis.run<number>(
        reportScript,
        [keyOf(link), recordKey(slotOfLink(link))],
        [network, reason, REASON_NAMES.join(' ')],
      ),

    async of(link: Link): Promise<Report[]> {
      const members = await redis.send<string[]>('SMEMBERS', keyOf(link));
      return members
        .sort()
        .map((member) => member.split(' '))
        .map(([network, reason]) => ({ network: network!, reason: reason as Reason }));
    },

    clear: (link: Link) => Promise.all([redis.send('DEL', keyOf(link)), dequeue(entryOf(link))]),

    async enqueue(link: Link, at = Date.now()): Promise<void> {
      // The fraction keeps scores apart, so that one can be a cursor.
      await redis.send('ZADD', QUEUE, 'NX', at + Math.random() * 0.99, entryOf(link));
      await redis.send('ZREMRANGEBYRANK', QUEUE, 0, -MAX_QUEUED - 1);
    },

    /** Newest first. */
    async queued(
      limit: number,
      cursor?: string,
    ): Promise<{ items: { entry: string; at: number }[]; cursor: string | null }> {
      if (cursor && !/^\d+(\.\d+)?$/.test(cursor)) throw badCursor();
      const flat = await redis.send<string[]>(
        'ZREVRANGEBYSCORE',
        QUEUE,
        cursor ? `(${cursor}` : '+inf',
        '-inf',
        'WITHSCORES',
        'LIMIT',
        0,
        limit + 1,
      );
      const items = Array.from({ length: Math.min(limit, flat.length / 2) }, (_, at) => ({
        entry: flat[2 * at]!,
        at: Math.floor(Number(flat[2 * at + 1])),
      }));
      return { items, cursor: flat.length > 2 * limit ? `${Number(flat[2 * limit - 1])}` : null };
    },
  };
}
