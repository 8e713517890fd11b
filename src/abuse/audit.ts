import type { AccountCaller } from '../platform/http/route.ts';
import { badCursor } from '../platform/http/validate.ts';
import type { Redis } from '../platform/redis/redis.ts';

const KEY = 'audit';
const MAX_EVENTS = 50_000;

export interface AuditEvent {
  at: number;
  /** An admin's e-mail address, or the part of Shorthop that acted. */
  actor: string;
  action: string;
  target: string;
  detail: string;
}

export type Audit = ReturnType<typeof createAudit>;

export function createAudit(redis: Redis) {
  const append = (event: AuditEvent) =>
    redis.send('XADD', KEY, 'MAXLEN', '~', MAX_EVENTS, '*', 'event', JSON.stringify(event));

  return {
    append,

    record: (
      actor: AccountCaller | 'reports' | 'scanner' | 'command line',
      action: string,
      target: string,
      detail = '',
    ) => append({ at: Date.now(), actor: typeof actor === 'string' ? actor : actor.email, action, target, detail }),

    /** Newest first. */
    async list(limit: number, cursor?: string): Promise<{ events: AuditEvent[]; cursor: string | null }> {
      if (cursor && !/^[1-9]\d{0,14}-\d{1,9}$/.test(cursor)) throw badCursor();
      const entries = await redis.send<[string, string[]][]>(
        'XREVRANGE',
        KEY,
        cursor ? `(${cursor}` : '+',
        '-',
        'COUNT',
        limit + 1,
      );
      const events = entries.slice(0, limit).map(([, fields]) => JSON.parse(fields[1]!) as AuditEvent);
      return { events, cursor: entries.length > limit ? entries[limit - 1]![0] : null };
    },
  };
}
