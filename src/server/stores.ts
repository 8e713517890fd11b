import { createStatsStore } from '../clicks/store.ts';
import { createClickStreams } from '../clicks/streams.ts';
import { createDomains } from '../links/domains.ts';
import { createLinkStore } from '../links/store.ts';
import type { Log } from '../platform/log.ts';
import { ownMetrics, type MetricsSource } from '../platform/metrics.ts';
import { connect } from '../platform/redis/connection.ts';
import { createRedis } from '../platform/redis/redis.ts';
import type { Settings } from '../platform/settings.ts';

export type Stores = Awaited<ReturnType<typeof openStores>>;

/** What every role needs. `writes` waits for replicas, so visits never use it. */
export async function openStores(settings: Settings, log: Log, sumMetrics: MetricsSource = ownMetrics) {
  const [plain, durable] = await Promise.all([connect(settings, log, 'plain'), connect(settings, log, 'durable')]);
  const [redis, writes] = [createRedis(plain), createRedis(durable)];
  return {
    settings,
    log,
    sumMetrics,
    redis,
    writes,
    linkStore: createLinkStore(redis, writes),
    domains: createDomains(writes, settings),
    stats: createStatsStore(redis, settings.ANALYTICS_RETENTION_DAYS),
    // A round is counted only once the replicas know its bounds, so that a failover cannot count it twice.
    streams: createClickStreams(writes),
    close: () => Promise.all([redis.close(), writes.close()]),
  };
}
