import { setTimeout as sleep } from 'node:timers/promises';

const TRUSTED_MS = 500;

export interface Mirror<Value> {
  /** The copy if it is fresh, with no waiting. */
  peek(): Value | undefined;
  get(): Promise<Value>;
  /** The copy at any age, for use while Redis is unreachable or just after `get`. */
  last(): Value;
  /** Awaited after a write, returns once every instance's older copy has run out. */
  settle(): Promise<void>;
}

/**
 * A local copy of a small value that seldom changes. A copy is trusted for half a second from when it was asked for, and
 * a writer waits as long before it answers, so an acknowledged change holds everywhere with no invalidation.
 */
export function createMirror<Value>(initial: Value, load: () => Promise<Value>): Mirror<Value> {
  let value = initial;
  let askedAt = -Infinity;
  let loading: Promise<Value> | undefined;

  function refresh(): Promise<Value> {
    const startedAt = performance.now();
    return (loading ??= load()
      .then((loaded) => {
        askedAt = startedAt;
        return (value = loaded);
      })
      .finally(() => (loading = undefined)));
  }

  function peek(): Value | undefined {
    const age = performance.now() - askedAt;
    // Renewed early, so that steady traffic never waits. A failure shows in `get` once the copy has run out.
    if (age > TRUSTED_MS / 2 && !loading) refresh().catch(() => {});
    return age < TRUSTED_MS ? value : undefined;
  }

  return { peek, get: async () => peek() ?? refresh(), last: () => value, settle: () => sleep(TRUSTED_MS + 5) };
}
