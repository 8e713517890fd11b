import type { Log } from '../../platform/log.ts';
import { isProblem } from '../../platform/problem.ts';

/** Drains and stops what was started. */
export type Stop = () => Promise<unknown>;

/** The listeners stay, as a second signal must not cut the drain short: under npm, one Ctrl-C arrives twice. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => resolve());
  });
}

/** An outage fails many calls at once, some after their caller has given up. That is no reason to drop every visitor. */
export function surviveRejections(log: Log): void {
  process.on('unhandledRejection', (err) => {
    log[isProblem(err, 'ERR_STORE_UNAVAILABLE') ? 'debug' : 'error']({ err }, 'A failure went unhandled');
  });
}
