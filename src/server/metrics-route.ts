import { isAdmin, type Context } from '../platform/http/route.ts';
import { METRICS_TYPE, reading, textOf, type MetricsSnapshot } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import { sameSecret } from '../platform/secrets.ts';
import type { Authenticate } from './authenticate.ts';
import type { Stores } from './stores.ts';

/** `authenticate` is absent on an instance without the API. */
export function createMetricsRoute({ settings, streams, sumMetrics }: Stores, authenticate?: Authenticate) {
  /** The token comes first, as it needs no Redis. */
  async function admit(ctx: Context): Promise<void> {
    const token = /^Bearer +(.+)$/i.exec(ctx.get('Authorization'))?.[1];
    if (token && settings.METRICS_TOKEN && sameSecret(token, settings.METRICS_TOKEN)) return;
    const caller = await authenticate?.(ctx);
    if (caller && isAdmin(caller)) return;
    if (caller && caller.kind !== 'stranger') throw new Problem('ERR_FORBIDDEN', 'This needs an admin.');
    const accepted = authenticate ? 'METRICS_TOKEN or an admin token' : 'METRICS_TOKEN';
    throw new Problem('ERR_UNAUTHORIZED', `Send ${accepted} as Authorization: Bearer.`);
  }

  /** Redis keeps these for all instances together, so each reports the same. */
  async function shared(): Promise<MetricsSnapshot> {
    const health = await streams.health().catch(() => undefined);
    const up = reading('redis_up', 'Whether Redis answered this scrape', health ? 1 : 0);
    if (!health) return [up];
    return [
      up,
      reading('click_backlog_bytes', 'Clicks waiting for a worker, over all instances', health.backlogBytes),
      reading('clicks_lost_total', 'Clicks dropped by a full backlog or buffer, over all instances', health.lostClicks),
      reading('clicks_dead_total', 'Clicks filed as dead letters, over all instances', health.deadClicks),
    ];
  }

  return async (ctx: Context): Promise<void> => {
    await admit(ctx);
    const text = await textOf(await Promise.all([sumMetrics(), shared()]));
    ctx.set('Content-Type', METRICS_TYPE);
    ctx.body = text;
  };
}
