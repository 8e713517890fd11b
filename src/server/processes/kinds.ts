import cluster from 'node:cluster';
import type { EventEmitter } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { SECOND } from '../../platform/time.ts';
import type { Port } from './channel.ts';

export interface ChildKind {
  name: string;
  /** How long it may take to stop before it is killed. */
  graceMs: number;
  /** Its `events` also emit `error` and `exit`. */
  spawn(): Port & { events: EventEmitter; kill(): void };
}

export const SERVING_PROCESS: ChildKind = {
  name: 'serving process',
  graceMs: 15 * SECOND,
  spawn() {
    cluster.setupPrimary({ exec: fileURLToPath(new URL('serving-process.js', import.meta.url)), args: [] });
    const worker = cluster.fork();
    return {
      events: worker,
      post: (message) => worker.send(message, () => {}),
      kill: () => worker.process.kill('SIGKILL'),
    };
  },
};

export const BACKGROUND_THREAD: ChildKind = {
  name: 'background thread',
  graceMs: 5 * SECOND,
  spawn() {
    // A quarter of the default, which counts clicks nearly as fast in 20 MB less.
    const resourceLimits = { maxYoungGenerationSizeMb: 24 };
    const thread = new Worker(new URL('background-thread.js', import.meta.url), { resourceLimits });
    return { events: thread, post: (message) => thread.postMessage(message), kill: () => void thread.terminate() };
  },
};
