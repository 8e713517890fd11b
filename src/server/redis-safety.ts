import { ErrorReply } from 'redis';
import type { Log } from '../platform/log.ts';
import { StartError } from '../platform/problem.ts';
import { connect, type Connection } from '../platform/redis/connection.ts';
import type { Settings } from '../platform/settings.ts';

export const OLDEST_REDIS = 7;

/** The fields of a master's INFO, and its `save` setting. A hosted one may keep any of it back. */
type Facts = Record<string, string | undefined>;

async function factsOfMasters(connection: Connection): Promise<Facts[]> {
  const ask = <Reply>(...command: string[]) =>
    connection.askEach(command).catch((error: Error) => {
      if (error instanceof ErrorReply) return [];
      throw new StartError(`The Redis in REDIS_URL stopped answering: ${error.message}.`);
    }) as Promise<Reply[]>;

  const [infos, saves] = await Promise.all([ask<string>('INFO'), ask<string[]>('CONFIG', 'GET', 'save')]);
  return infos.map((info, at) => ({
    ...Object.fromEntries(info.split('\r\n').map((line) => line.split(':'))),
    save: saves[at]?.[1],
  }));
}

function dangersIn({ maxmemory_policy: policy = 'noeviction', aof_enabled, save }: Facts): string[] {
  return [
    // The volatile-* policies too: anonymous links have a TTL.
    ...(policy === 'noeviction' ? [] : [`evicts keys (${policy}). Set its maxmemory-policy to noeviction.`]),
    ...(aof_enabled === '0' && save === '' ? ['keeps nothing on disk. Set its appendonly to yes.'] : []),
  ];
}

/** Refuses a Redis that is too old, is not of the kind that REDIS_MODE says, or is known to lose links. */
export async function checkRedis(settings: Settings, log: Log): Promise<void> {
  const connection = await connect(settings, log, 'plain');
  const masters = await factsOfMasters(connection).finally(() => connection.close());

  const old = masters.find(({ redis_version = '' }) => parseInt(redis_version) < OLDEST_REDIS);
  if (old) {
    throw new StartError(`The Redis in REDIS_URL is ${old.redis_version}. Shorthop needs ${OLDEST_REDIS}.0 or later.`);
  }
  // Valkey has its own name for the field.
  const mode = masters[0]?.redis_mode ?? masters[0]?.server_mode;
  if (settings.REDIS_MODE === 'standalone' && (mode === 'cluster' || mode === 'sentinel')) {
    throw new StartError(`The Redis in REDIS_URL runs in ${mode} mode. Set REDIS_MODE=${mode}.`);
  }
  if (settings.ALLOW_VOLATILE_REDIS) return;

  const dangers = [...new Set(masters.flatMap(dangersIn))].map((danger) => `The Redis in REDIS_URL ${danger}\n`);
  if (dangers.length > 0) {
    throw new StartError(`${dangers.join('')}If links may be lost, set ALLOW_VOLATILE_REDIS=true instead.`);
  }
  if (masters.length === 0) log.warn('Redis refuses INFO. Make sure that it keeps its data on disk and never evicts');
  if (masters.some(({ aof_enabled }) => aof_enabled === '0')) {
    log.warn('Redis has no append-only file, so a crash can lose all links since its last snapshot');
  }
}
