import type { Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';

/** Serves `/`, `/app`, `/app/…` and `/favicon.ico`. */
export function createWebApp(_settings: Settings): (ctx: Context) => Promise<void> {
  return () => Promise.reject(new Problem('ERR_NOT_FOUND', 'There is no such page.'));
}
