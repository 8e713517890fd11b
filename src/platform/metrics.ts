import { Counter, Histogram, Registry } from 'prom-client';

/** This thread's metrics. Label values come from fixed sets in the code, never from users' text. */
export const registry = new Registry();

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
  new Counter({ name: `shorthop_${name}_total`, help, labelNames, registers: [registry] });

export const requests = counter('requests', 'Requests answered', 'route', 'status');
export const quotaRefusals = counter('quota_refusals', 'Requests refused by a quota', 'quota');
export const redisErrors = counter('redis_errors', 'Redis calls that failed');
export const scans = counter('scans', 'Malware look-ups by result', 'result');

export const latency = new Histogram({
  name: 'shorthop_request_seconds',
  help: 'Time to answer; visits answered together give one sample, that of the longest wait',
  labelNames: ['route'],
  buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5],
  registers: [registry],
});
