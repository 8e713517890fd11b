import { AggregatorRegistry, Counter, Histogram, Registry } from 'prom-client';

/** This thread's metrics. Label values come from fixed sets in the code, never from users' text. */
const registry = new Registry();

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
  new Counter({ name: `shorthop_${name}_total`, help, labelNames, registers: [registry] });

export const requests = counter('requests', 'Requests answered', 'route', 'status');
export const quotaRefusals = counter('quota_refusals', 'Requests refused by a quota', 'quota');
export const redisErrors = counter('redis_errors', 'Redis calls that failed');
export const restarts = counter('restarts', 'Serving processes and background threads that were replaced', 'of');
export const scans = counter('scans', 'Malware look-ups by result', 'result');

export const latency = new Histogram({
  name: 'shorthop_request_seconds',
  help: 'Time to answer; visits answered together give one sample, that of the longest wait',
  labelNames: ['route'],
  buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5],
  registers: [registry],
});

/** Metrics in a form that can pass between threads and processes. */
export type MetricsSnapshot = object[];
export type MetricsSource = () => Promise<MetricsSnapshot>;

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

export const ownMetrics: MetricsSource = () => registry.getMetricsAsJSON();

/** A value that is kept elsewhere. It is a counter if its name ends in `_total`, else a gauge. */
export const reading = (name: string, help: string, value: number): object => ({
  name: `shorthop_${name}`,
  help,
  type: name.endsWith('_total') ? 'counter' : 'gauge',
  aggregator: 'sum',
  values: [{ value, labels: {} }],
});

// An entry of a summed registry is its metric's snapshot, with a `get` method that cannot be passed on.
export const sumOf = (snapshots: MetricsSnapshot[]): MetricsSnapshot =>
  AggregatorRegistry.aggregate(snapshots)
    .getMetricsAsArray()
    .map((metric) => ({ ...metric, get: undefined }));

export const textOf = (snapshots: MetricsSnapshot[]): Promise<string> =>
  AggregatorRegistry.aggregate(snapshots).metrics();
