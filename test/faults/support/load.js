import { setTimeout as sleep } from 'node:timers/promises';
import { times, until } from '../../support/processes.js';

/** Gives a status, a destination, `refused` where no connection was made, or `cut` where the outcome is unknown. */
export const resultOf = (request) =>
  request.then(
    ({ status, location }) => location ?? `${status}`,
    ({ code }) => (code === 'ECONNREFUSED' ? 'refused' : 'cut'),
  );

/**
 * Runs `step` over and over in several lanes; it gives true for a success. Tests pace themselves by successes, not by the
 * clock, so that a slow machine tries as much as a fast one.
 */
export function startLoad(t, lanes, step) {
  let isRunning = true;
  let successes = 0;
  const running = Promise.all(
    times(lanes, async (lane) => {
      for (let turn = lane; isRunning; turn++) {
        if (await step(turn, lane)) successes++;
        else await sleep(20);
      }
    }),
  );
  const stop = () => ((isRunning = false), running);
  t.teardown(stop);

  return {
    stop,
    advance: (count) => {
      const goal = successes + count;
      return until(() => successes >= goal, 90);
    },
  };
}

export async function timed(work) {
  const startedAt = performance.now();
  const result = await work();
  return { result, ms: Math.round(performance.now() - startedAt) };
}
