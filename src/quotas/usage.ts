import type { Context } from '../platform/http/route.ts';
import { quotaRefusals } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import { SECOND } from '../platform/time.ts';

/** Where a client stands against one quota, after asking for some of it. */
export interface Usage {
  granted: number;
  limit: number;
  remaining: number;
  resetAt: number;
  /** When asking again can succeed, if that is before the reset. */
  retryAt?: number;
}

/** Names and values in turn, as `writeHead` takes them. */
export const usageHeaders = ({ limit, remaining, resetAt }: Usage): string[] => [
  'X-RateLimit-Limit',
  `${limit}`,
  'X-RateLimit-Remaining',
  `${remaining}`,
  'X-RateLimit-Reset',
  `${Math.ceil(resetAt / SECOND)}`,
];

export function showUsage(ctx: Context, usage: Usage): void {
  ctx.state.quotaHeaders = usageHeaders(usage);
}

const secondsToWait = ({ resetAt, retryAt = resetAt }: Usage) =>
  Math.max(1, Math.ceil((retryAt - Date.now()) / SECOND));

export function quotaProblem(quota: string, usage: Usage): Problem {
  const seconds = secondsToWait(usage);
  const wait = seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} minutes`;
  quotaRefusals.inc({ quota });
  return new Problem('ERR_RATE_LIMIT', `The limit of ${usage.limit} is reached (${quota}). Try again in ${wait}.`);
}

/** Puts the usage in the response's headers, and throws if nothing was granted. */
export function enforceUsage(ctx: Context, quota: string, usage: Usage): void {
  showUsage(ctx, usage);
  if (usage.granted > 0) return;
  ctx.set('Retry-After', `${secondsToWait(usage)}`);
  throw quotaProblem(quota, usage);
}
