import type { Audit } from '../abuse/audit.ts';
import type { Bans } from '../abuse/bans.ts';
import type { Reports } from '../abuse/reports.ts';
import type { Sweeps } from '../abuse/sweeps.ts';
import type { AccountStore } from '../accounts/store.ts';
import type { StatsStore } from '../clicks/store.ts';
import type { Domains } from '../links/domains.ts';
import type { Links, Screen } from '../links/links.ts';
import type { LinkStore } from '../links/store.ts';
import type { Log } from '../platform/log.ts';
import type { Redis } from '../platform/redis/redis.ts';
import type { Settings } from '../platform/settings.ts';
import type { Quotas } from '../quotas/quotas.ts';

/** A backup touches every store. */
export interface Needs {
  settings: Settings;
  log: Log;
  writes: Redis;
  quotas: Quotas;
  accounts: AccountStore;
  links: Links;
  linkStore: LinkStore;
  domains: Domains;
  screen: Screen;
  stats: StatsStore;
  bans: Bans;
  reports: Reports;
  sweeps: Sweeps;
  audit: Audit;
}
