import type { RequestListener } from 'node:http';
import { createClickLog } from '../clicks/click-log.ts';
import { createCountryFinder } from '../clicks/country.ts';
import { createClickStreams } from '../clicks/streams.ts';
import { createDomains } from '../links/domains.ts';
import { createLinkStore } from '../links/store.ts';
import type { ClientFinder } from '../platform/http/client-address.ts';
import { connect } from '../platform/redis/connection.ts';
import { createRedis, type Redis } from '../platform/redis/redis.ts';
import { SECOND } from '../platform/time.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { createVisitQuota } from '../quotas/visit-quota.ts';
import { createFastPath } from '../redirect/fast-path.ts';
import { createFinder } from '../redirect/finder.ts';
import { visitRoutes } from '../redirect/routes.ts';
import type { Stores } from './stores.ts';

/** The setting, or a quarter of Redis's memory limit if that is less, so that clicks never crowd out links. */
async function maxBacklogBytes(redis: Redis, megabytes: number): Promise<number> {
  const info = await redis.ask<string>('INFO', 'memory').catch(() => '');
  return Math.min(megabytes * 2 ** 20, Number(/^maxmemory:(\d+)/m.exec(info)?.[1]) / 4 || Infinity);
}

export type Redirector = Awaited<ReturnType<typeof createRedirector>>;

/** Visits have a connection to themselves, so that they never queue behind a search or an import. */
export async function createRedirector({ settings, log, linkStore }: Stores, quotas: Quotas, clientOf: ClientFinder) {
  const redis = createRedis(await connect(settings, log, 'plain'));
  const domains = createDomains(redis, settings);
  const needs = {
    clientOf,
    finder: createFinder(createLinkStore(redis, redis), domains),
    clickLog: createClickLog(createClickStreams(redis), await maxBacklogBytes(redis, settings.CLICK_BACKLOG_MB), log),
    countryOf: createCountryFinder(settings.GEOIP_FILE),
    spendVisit: createVisitQuota(settings.QUOTA_REDIRECT),
  };

  return {
    routes: visitRoutes({ ...needs, settings, domains, linkStore, quotas }),
    createFastPath: (fallBack: RequestListener) => createFastPath(needs, fallBack),
    async close() {
      await needs.clickLog.drain(3 * SECOND);
      await redis.close();
    },
  };
}
