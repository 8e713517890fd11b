import { LRUCache } from 'lru-cache';
import type { Client } from '../platform/http/client-address.ts';
import type { Rate } from '../platform/settings.ts';
import { detached } from '../platform/text.ts';
import type { Usage } from './usage.ts';

const MAX_CLIENTS = 50_000;

/** QUOTA_REDIRECT, counted in this process's memory so that a visit costs Redis nothing for it. */
export function createVisitQuota(rate: Rate | null): (client: Client, now: number) => Usage | undefined {
  if (!rate) return () => undefined;
  const { limit, periodMs } = rate;
  const windows = new LRUCache<string, { used: number; resetAt: number }>({ max: MAX_CLIENTS });

  return ({ id, isLocalPeer }, now) => {
    if (isLocalPeer) return undefined;
    let window = windows.get(id);
    if (!window || window.resetAt <= now) windows.set(detached(id), (window = { used: 0, resetAt: now + periodMs }));
    const granted = window.used < limit ? 1 : 0;
    window.used += granted;
    return { granted, limit, remaining: limit - window.used, resetAt: window.resetAt };
  };
}
