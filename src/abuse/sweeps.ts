import { nanoid } from 'nanoid';
import { chunks } from '../platform/batch.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { MINUTE } from '../platform/time.ts';

const KEY = 'sweeps';
const ALL_LINKS = '*';
/** Lets a create that had passed its checks before the change be stored first. */
const SETTLE_MS = 300;
const advanceScript = loadScript(import.meta.url, 'advance-sweep');

/** Brings one owner's links in line with their account or, with no owner, all links in line with the blocklist. */
export interface Sweep {
  owner?: string;
  token: string;
  notBefore: number;
  cursor?: string;
}

export type Sweeps = ReturnType<typeof createSweeps>;

/** The sweeps that are due or under way. A visit reads only the link, so a wider change has to be written into each. */
export function createSweeps(redis: Redis) {
  const queue = (owner: string | undefined, delayMs: number) =>
    redis.send(
      'HSET',
      KEY,
      owner ?? ALL_LINKS,
      JSON.stringify({ owner, token: nanoid(8), notBefore: Date.now() + delayMs } satisfies Sweep),
    );

  return {
    /** For a change that is made already. */
    soon: ({ owner }: { owner?: string }) => queue(owner, SETTLE_MS),

    /** Makes a change and has it swept in. The sweep is also queued beforehand, in case this process dies between. */
    async around<Result>({ owner }: { owner?: string }, change: () => Promise<Result>): Promise<Result> {
      await queue(owner, MINUTE);
      try {
        return await change();
      } finally {
        await queue(owner, SETTLE_MS);
      }
    },

    async pending(): Promise<Sweep[]> {
      return chunks(await redis.send<string[]>('HGETALL', KEY), 2).map(([, json]) => JSON.parse(json!) as Sweep);
    },

    /** With no `next` the sweep is done. False if it has been queued anew, and must start over. */
    async advance(sweep: Sweep, next?: Sweep): Promise<boolean> {
      return (
        (await redis.run(
          advanceScript,
          [KEY],
          [sweep.owner ?? ALL_LINKS, JSON.stringify(sweep), next ? JSON.stringify(next) : ''],
        )) === 1
      );
    },
  };
}
