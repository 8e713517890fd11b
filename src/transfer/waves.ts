import { setImmediate as nextTurn } from 'node:timers/promises';

/** Enough to keep Redis busy. */
const WAVES_AT_ONCE = 4;

/** Batches of links under way, so that Redis works on one while this process prepares the next. */
export function createWaves<Result>() {
  const open: Promise<Result>[] = [];
  const results: Result[] = [];

  return {
    results,

    /** Returns once the wave's first commands have left. */
    async add(wave: Promise<Result>): Promise<void> {
      // It is awaited later, and may fail before then.
      wave.catch(() => {});
      open.push(wave);
      // One turn gathers the commands, and the next sends them.
      await nextTurn().then(() => nextTurn());
    },

    /** Waits for the oldest waves, until none is left or, with `mayOverlap`, there is room for another. */
    async finish(mayOverlap = false): Promise<void> {
      while (open.length >= (mayOverlap ? WAVES_AT_ONCE : 1)) results.push(await open.shift()!);
    },

    /** Waits for them all, however they end. */
    settle: () => Promise.allSettled(open),
  };
}
