import { setImmediate as nextTurn } from 'node:timers/promises';

/** Enough to keep Redis busy. */
export const WAVES_AT_ONCE = 4;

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

    /** Waits for the oldest waves, until none is left or there is room for another. */
    async finish(hasRoom: (count: number) => boolean = () => false): Promise<void> {
      while (open.length > 0 && !hasRoom(open.length)) results.push(await open.shift()!);
    },

    /** Waits for them all, however they end. */
    settle: () => Promise.allSettled(open),
  };
}
