import { pause } from '../../platform/jobs.ts';
import type { Log } from '../../platform/log.ts';
import { restarts } from '../../platform/metrics.ts';
import { StartError } from '../../platform/problem.ts';
import { SECOND } from '../../platform/time.ts';
import { openChannel, type ChildCalls, type Launch, type PrimaryCalls } from './channel.ts';
import type { ChildKind } from './kinds.ts';
import type { MetricsPool } from './metrics-pool.ts';

interface Needs {
  launch: Launch;
  pool: MetricsPool;
  log: Log;
  signal: AbortSignal;
}

/** Keeps one child running until `signal` aborts. `started` tells how the first one fared. */
export function supervise(kind: ChildKind, { launch, pool, log, signal }: Needs) {
  let settle: (failure?: string) => void;
  const started = new Promise<void>((resolve, reject) => {
    settle = (failure) => (failure ? reject(new StartError(failure)) : resolve());
  });

  /** Gives what is known of why the child ended. */
  async function runOne(): Promise<{ reason?: string; err?: Error }> {
    const child = kind.spawn();
    const end: { reason?: string; err?: Error } = {};
    const call = openChannel<PrimaryCalls, ChildCalls>(child, {
      launch: () => launch,
      started: (failure) => settle((end.reason = failure)),
      sumMetrics: pool.sum,
    });
    const leavePool = pool.join(() => call('ownMetrics'));
    let killer: NodeJS.Timeout | undefined;
    const stop = () => {
      killer = setTimeout(() => child.kill(), kind.graceMs);
      void call('stop');
    };
    signal.addEventListener('abort', stop);
    child.events.on('error', (err: Error) => (end.err = err));

    const how = await new Promise((resolve) => child.events.once('exit', (code, name) => resolve(name ?? code)));
    signal.removeEventListener('abort', stop);
    clearTimeout(killer);
    leavePool();
    end.reason ??= end.err?.message ?? `The ${kind.name} ended with ${String(how)}.`;
    return end;
  }

  async function keepRunning() {
    while (!signal.aborted) {
      const bornAt = performance.now();
      const end = await runOne();
      // At most one a second. Ctrl-C reaches every process at once, so a moment's wait tells it from a crash.
      await pause(Math.max(50, bornAt + SECOND - performance.now()), signal);
      if (signal.aborted) break;
      settle(end.reason);
      log.error(end, `Replacing the ${kind.name}`);
      restarts.inc({ of: kind.name });
    }
    settle();
  }

  return { started, ended: keepRunning() };
}
