import { createClientFinder } from '../platform/http/client-address.ts';
import type { Log } from '../platform/log.ts';
import type { MetricsSource } from '../platform/metrics.ts';
import { connect } from '../platform/redis/connection.ts';
import { createRedis } from '../platform/redis/redis.ts';
import type { Settings } from '../platform/settings.ts';
import { createQuotas } from '../quotas/quotas.ts';
import { createQuotaStore } from '../quotas/store.ts';
import { createApp } from './app.ts';
import { listen } from './http-server.ts';
import type { Stop } from './processes/lifecycle.ts';
import { createRedirector } from './redirector.ts';
import { openStores } from './stores.ts';

/** Serves HTTP in this process. */
export async function startServing(settings: Settings, log: Log, sumMetrics: MetricsSource): Promise<Stop> {
  const [stores, quotaConnection] = await Promise.all([
    openStores(settings, log, sumMetrics),
    connect(settings, log, 'quotas'),
  ]);
  const quotas = createQuotas(createQuotaStore(createRedis(quotaConnection)), settings);
  const clientOf = createClientFinder(settings.TRUSTED_PROXIES, () =>
    log.warn(
      'A local proxy forwards requests, so all its visitors count as one client. Add its address to TRUSTED_PROXIES.',
    ),
  );
  const api = settings.ROLES.includes('api') ? (await import('./api.ts')).createApi(stores, quotas) : undefined;
  const redirector = settings.ROLES.includes('redirector')
    ? await createRedirector(stores, quotas, clientOf)
    : undefined;
  const stopListening = await listen(settings, createApp(stores, clientOf, api, redirector));

  return async () => {
    await stopListening();
    await redirector?.close();
    await Promise.all([stores.close(), quotaConnection.close()]);
  };
}
