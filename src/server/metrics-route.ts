import { isAdmin, type Context } from '../platform/http/route.ts';
import { registry } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import type { Authenticate } from './authenticate.ts';
import type { Stores } from './stores.ts';

/** `authenticate` is absent on an instance without the API. */
export function createMetricsRoute(_stores: Stores, authenticate?: Authenticate): (ctx: Context) => Promise<void> {
  return async (ctx) => {
    const caller = await authenticate?.(ctx);
    if (!caller || !isAdmin(caller))
      throw new Problem('ERR_UNAUTHORIZED', 'Send METRICS_TOKEN or an admin token as Authorization: Bearer.');
    ctx.body = await registry.metrics();
  };
}
