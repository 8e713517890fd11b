import { createLog, type Log } from '../../platform/log.ts';
import { ownMetrics, type MetricsSource } from '../../platform/metrics.ts';
import type { Settings } from '../../platform/settings.ts';
import { openChannel, type ChildCalls, type Port, type PrimaryCalls } from './channel.ts';
import { stopSignal, surviveRejections, type Stop } from './lifecycle.ts';

type Start = (settings: Settings, log: Log, sumMetrics: MetricsSource) => Promise<Stop>;

/** The whole life of a serving process or of the background thread. */
export async function runChild(port: Port, start: Start): Promise<never> {
  let stop!: () => void;
  const stopping = Promise.race([stopSignal(), new Promise<void>((resolve) => (stop = resolve))]);
  const call = openChannel<ChildCalls, PrimaryCalls>(port, { ownMetrics, stop });
  const { settings, readable } = await call('launch');
  const log = await createLog(settings.LOG_LEVEL, readable);
  surviveRejections(log);

  const starting = start(settings, log, () => call('sumMetrics')).catch(async (error: Error) => {
    await call('started', error.message);
    process.exit(1);
  });
  const drain = await Promise.race([starting, stopping]);
  if (drain) {
    await call('started');
    await stopping;
    await drain();
  }
  process.exit(0);
}
