import { setTimeout as sleep } from 'node:timers/promises';
import { ownMetrics, sumOf, type MetricsSnapshot, type MetricsSource } from '../../platform/metrics.ts';
import { SECOND } from '../../platform/time.ts';

export type MetricsPool = ReturnType<typeof createMetricsPool>;

/**
 * Sums the metrics of this thread and its children. What a stuck or dead child last reported stays in the sum, as
 * Prometheus takes any fall in a counter for a restart from zero.
 */
export function createMetricsPool() {
  const reports = new Map<MetricsSource, MetricsSnapshot>();
  let departed: MetricsSnapshot = [];

  async function update(source: MetricsSource) {
    const report = await source();
    if (reports.has(source)) reports.set(source, report);
  }

  return {
    /** Gives a function to call when the child has gone. */
    join(source: MetricsSource): () => void {
      reports.set(source, []);
      return () => {
        departed = sumOf([departed, reports.get(source)!]);
        reports.delete(source);
      };
    },

    sum: async (): Promise<MetricsSnapshot> => {
      await Promise.race([Promise.all([...reports.keys()].map(update)), sleep(SECOND, undefined, { ref: false })]);
      return sumOf([await ownMetrics(), departed, ...reports.values()]);
    },
  };
}
