import { nanoid } from 'nanoid';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { SECOND } from '../platform/time.ts';

export const STREAMS = [0, 1, 2, 3, 4, 5, 6, 7];
export const PAGE_SIZE = 32;
const LEASE_MS = 3 * SECOND;

const appendScript = loadScript(import.meta.url, 'append');
const takeScript = loadScript(import.meta.url, 'take');
const finishScript = loadScript(import.meta.url, 'finish');

const streamKey = (stream: number) => `clicks:{c${stream}}`;
const keysOf = (stream: number, ...parts: string[]) => [
  streamKey(stream),
  ...parts.map((part) => `${streamKey(stream)}:${part}`),
];

export interface Batch {
  stream: number;
  /** Rises with each batch of one writer. */
  number: number;
  text: string;
  clicks: number;
  dropped: number;
}

export interface DeadLetter {
  clicks: number;
  error: string;
  text: string;
}

type Entry = [id: string, fields: string[]];

export type ClickStreams = ReturnType<typeof createClickStreams>;

/** The streams that carry clicks from the serving processes to the workers. */
export function createClickStreams(redis: Redis) {
  const writer = nanoid(12);
  const appendKeys = STREAMS.map((stream) => keysOf(stream, 'state', `writer:${writer}`));

  return {
    append({ stream, number, text, clicks, dropped }: Batch, maxBacklogBytes: number) {
      const args = [number, text, clicks, dropped, Math.floor(maxBacklogBytes / STREAMS.length)];
      return redis.runMany(appendScript, [{ keys: appendKeys[stream]!, args }]);
    },

    /** Undefined if another worker has the stream. */
    async take(stream: number, token: string, afterId = '0') {
      const reply = await redis.run<[number, Entry[]] | null>(takeScript, keysOf(stream, 'state', 'lease'), [
        token,
        afterId,
        PAGE_SIZE,
        LEASE_MS,
      ]);
      // An entry that was deleted by hand while pending has no fields.
      return reply
        ? { tries: reply[0], entries: reply[1].map(([id, fields]) => ({ id, text: fields?.[1] ?? '' })) }
        : undefined;
    },

    finish(stream: number, token: string, lastId: string, bytes: number, dead: DeadLetter[]) {
      const letters = JSON.stringify(
        dead.map(({ clicks, error, text }) => [`${clicks}`, error, text.slice(0, 2 ** 14).toWellFormed()]),
      );
      return redis.run(finishScript, keysOf(stream, 'state', 'lease', 'dead'), [token, lastId, bytes, letters]);
    },

    /** The bytes waiting, and the clicks ever dropped or filed as dead letters. */
    async health() {
      const states = await Promise.all(
        STREAMS.map((stream) =>
          redis.send<(string | null)[]>('HMGET', keysOf(stream, 'state')[1]!, 'bytes', 'lost', 'dead'),
        ),
      );
      const sum = (at: number) => states.reduce((total, state) => total + Number(state[at]), 0);
      return { backlogBytes: sum(0), lostClicks: sum(1), deadClicks: sum(2) };
    },

    async deadLetters(): Promise<(DeadLetter & { at: number })[]> {
      const entries = await Promise.all(
        STREAMS.map((stream) => redis.send<Entry[]>('XREVRANGE', keysOf(stream, 'dead')[1]!, '+', '-')),
      );
      return entries
        .flat()
        .map(([id, fields]) => ({ at: parseInt(id), clicks: Number(fields[1]), error: fields[3]!, text: fields[5]! }))
        .sort((a, b) => b.at - a.at);
    },

    /** A day's secret for visitor hashes, which Redis forgets at `expireAt`. */
    async salt(day: number, expireAt: number): Promise<string> {
      const fresh = nanoid();
      return (await redis.send<string | null>('SET', `salt:${day}`, fresh, 'NX', 'GET', 'PXAT', expireAt)) ?? fresh;
    },
  };
}
