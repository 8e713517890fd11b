import { setTimeout as sleep } from 'node:timers/promises';
import { nanoid } from 'nanoid';
import type { Log } from './log.ts';
import { isProblem } from './problem.ts';
import type { Redis } from './redis/redis.ts';
import { loadScript } from './redis/script.ts';
import { SECOND } from './time.ts';

export interface Job {
  name: string;
  /** The pause between the end of one run and the start of the next, over all instances. */
  everyMs: number;
  /** Stops soon after `signal` aborts. A run can be cut short or, rarely, overlap another, so it must be repeatable. */
  run(signal: AbortSignal): Promise<unknown>;
}

const LEASE_MS = 5 * SECOND;
const holdLease = loadScript(import.meta.url, 'hold-lease');

/** Sleeps, but no longer than until `signal` aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

export function logFailure(log: Log, job: string, err: unknown): void {
  log[isProblem(err, 'ERR_STORE_UNAVAILABLE') ? 'debug' : 'error'](
    { err, job },
    'A background job failed and will run again',
  );
}

/** Runs a job until `signal` aborts, on one worker at a time. One key is both its lease and the pause after a run. */
export async function repeatJob(job: Job, redis: Redis, log: Log, signal: AbortSignal): Promise<void> {
  const key = `job:${job.name}`;

  async function runIfDue() {
    const holder = nanoid();
    const hold = (ms: number) => redis.run<number>(holdLease, [key], [holder, Math.ceil(ms)]);
    if (!(await hold(LEASE_MS))) return;

    const stop = new AbortController();
    const abort = () => stop.abort();
    signal.addEventListener('abort', abort);
    const renewal = setInterval(() => void hold(LEASE_MS).then((held) => held || abort(), abort), LEASE_MS / 3);
    try {
      await job.run(stop.signal);
    } finally {
      clearInterval(renewal);
      signal.removeEventListener('abort', abort);
    }
    await hold(stop.signal.aborted ? 1 : job.everyMs);
  }

  while (!signal.aborted) {
    await runIfDue().catch((error) => logFailure(log, job.name, error));
    await pause(Math.min(job.everyMs + 5, LEASE_MS), signal);
  }
}
