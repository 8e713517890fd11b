import { nanoid } from 'nanoid';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { digest } from '../platform/secrets.ts';
import type { Finding } from './virustotal.ts';

const spendScript = loadScript(import.meta.url, 'spend-scan');

/** What is known of a URL, and since when. With neither a finding nor an analysis, VirusTotal has never seen it. */
export interface Knowledge {
  at: number;
  finding?: Finding;
  analysisId?: string;
}

/** In the order in which they get the quota: links with an analysis under way, unverified ones, clicked ones. */
export const SCAN_QUEUES = ['polling', 'unverified', 'clicked'] as const;
export type ScanQueue = (typeof SCAN_QUEUES)[number];

const knowledgeKey = (url: string) => `scan:${digest(url)}`;
const queueKey = (queue: ScanQueue) => `scans:${queue}`;

export type ScanStore = ReturnType<typeof createScanStore>;

export function createScanStore(redis: Redis) {
  return {
    async recall(url: string): Promise<Knowledge | undefined> {
      const json = await redis.send<string | null>('GET', knowledgeKey(url));
      return json ? (JSON.parse(json) as Knowledge) : undefined;
    },
    note: (url: string, knowledge: Knowledge, forMs: number) =>
      redis.send('SET', knowledgeKey(url), JSON.stringify(knowledge), 'PX', Math.ceil(forMs)),
    forget: (url: string) => redis.send('DEL', knowledgeKey(url)),

    spend: async (perMinute: number, perDay: number) =>
      (await redis.run(spendScript, ['scans:{quota}:minute', 'scans:{quota}:day'], [perMinute, perDay, nanoid(8)])) ===
      1,

    /** A link that is queued already keeps the earlier time. */
    enqueue: (queue: ScanQueue, entry: string, dueAt: number) =>
      redis.send('ZADD', queueKey(queue), 'LT', dueAt, entry),
    postpone: (queue: ScanQueue, entry: string, dueAt: number) => redis.send('ZADD', queueKey(queue), dueAt, entry),
    dequeue: (queue: ScanQueue, entry: string) => redis.send('ZREM', queueKey(queue), entry),
    due: (queue: ScanQueue, now: number) =>
      redis.send<string[]>('ZRANGEBYSCORE', queueKey(queue), '-inf', now, 'LIMIT', 0, 100),
  };
}
