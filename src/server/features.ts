import { createAudit } from '../abuse/audit.ts';
import { createBans } from '../abuse/bans.ts';
import { createModeration } from '../abuse/moderation.ts';
import { createReports } from '../abuse/reports.ts';
import { createScanStore } from '../abuse/scan-store.ts';
import { createScanner } from '../abuse/scanner.ts';
import { createScreen } from '../abuse/screen.ts';
import { createSweeps } from '../abuse/sweeps.ts';
import { createAccountStore } from '../accounts/store.ts';
import type { Stores } from './stores.ts';

/** What the API and the background jobs share, beyond the stores. */
export function createFeatures(stores: Stores) {
  const { settings, log, redis, writes } = stores;
  const bans = createBans(writes);
  const sweeps = createSweeps(writes);
  const scanStore = createScanStore(redis);
  const scanner = createScanner(scanStore, settings, log);
  const accounts = createAccountStore(redis, writes);
  const parts = {
    ...stores,
    accounts,
    bans,
    scanStore,
    scanner,
    reports: createReports(writes),
    audit: createAudit(writes),
  };
  return {
    ...parts,
    sweeps,
    screen: createScreen(bans, scanner, scanStore, sweeps),
    moderation: createModeration(parts),
  };
}
