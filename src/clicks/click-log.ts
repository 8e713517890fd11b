import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../platform/log.ts';
import { isProblem } from '../platform/problem.ts';
import { SECOND } from '../platform/time.ts';
import { formatClicks, type Click } from './click.ts';
import { STREAMS, type Batch, type ClickStreams } from './streams.ts';

const MAX_BUFFERED = 2 ** 24;
const MAX_BATCH = 2 ** 16;
const RETRY_MS = 200;

interface Part {
  text: string;
  clicks: number;
  release(): void;
}

export type ClickLog = ReturnType<typeof createClickLog>;

/**
 * Writes this process's clicks to the streams. One batch is under way at a time and is sent until Redis has it, so its
 * number is enough to drop a repeat. Meanwhile clicks wait in a bounded buffer.
 */
export function createClickLog(streams: ClickStreams, maxBacklogBytes: number, log: Log) {
  const queue: Part[] = [];
  const offset = randomInt(STREAMS.length);
  let buffered = 0;
  let dropped = 0;
  let number = 0;
  let away = false;
  let pumping: Promise<void> | undefined;

  async function deliver(batch: Batch, parts: Part[]): Promise<void> {
    for (;;) {
      try {
        await streams.append(batch, maxBacklogBytes);
        away = false;
        return;
      } catch (err) {
        if (!isProblem(err, 'ERR_STORE_UNAVAILABLE')) {
          log.error({ err }, 'Redis refused a batch of clicks');
          dropped += batch.clicks + batch.dropped;
          return;
        }
        if (!away) for (const part of [...parts, ...queue]) part.release();
        away = true;
        await sleep(RETRY_MS);
      }
    }
  }

  async function pump() {
    while (queue.length > 0) {
      // Each second goes to the next stream: a worker gets whole seconds to merge, and a cluster shares the load.
      const stream = (offset + Math.floor(Date.now() / SECOND)) % STREAMS.length;
      const batch: Batch = { stream, number: ++number, text: '', clicks: 0, dropped };
      let taken = 0;
      for (; taken < queue.length && batch.text.length < MAX_BATCH; taken++) {
        batch.text += queue[taken]!.text;
        batch.clicks += queue[taken]!.clicks;
      }
      dropped = 0;
      const parts = queue.splice(0, taken);
      await deliver(batch, parts);
      buffered -= batch.text.length;
      for (const part of parts) part.release();
    }
    pumping = undefined;
  }

  return {
    /** Returns once Redis has the clicks, or has failed to take them. `wait: false` is for a Redis known to be away. */
    record(clicks: Click[], time: number, wait = true): Promise<void> {
      return new Promise((release) => {
        if (buffered > MAX_BUFFERED) {
          dropped += clicks.length;
          return release();
        }
        const text = formatClicks(clicks, time);
        buffered += text.length;
        queue.push({ text, clicks: clicks.length, release });
        pumping ??= pump();
        if (away || !wait) release();
      });
    },

    async drain(withinMs: number): Promise<void> {
      await Promise.race([pumping, sleep(withinMs, undefined, { ref: false })]);
      if (pumping) log.warn({ bytes: buffered }, 'Clicks that were waiting for Redis are lost');
    },
  };
}
