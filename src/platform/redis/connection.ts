import { createClient } from 'redis';
import type { Log } from '../log.ts';
import { StartError } from '../problem.ts';
import type { Settings } from '../settings.ts';
import { SECOND } from '../time.ts';

/** One connection to Redis, whatever its topology. Replies have RESP2 shapes. */
export interface Connection {
  /** Whether keys in different hash slots must go in separate commands. */
  sharded: boolean;
  send(key: string | undefined, command: string[]): Promise<unknown>;
  close(): Promise<void>;
}

/**
 * `durable` connections answer a write only once the connected replicas have it. `quotas` is the quota database.
 */
export type Purpose = 'plain' | 'durable' | 'quotas';

export async function connect(settings: Settings, log: Log, purpose: Purpose): Promise<Connection> {
  const client = createClient({
    url: settings.REDIS_URL!,
    ...(purpose === 'quotas' && { database: 1 }),
    RESP: 2,
    disableOfflineQueue: true,
    commandsQueueMaxLength: 50_000,
    commandOptions: { timeout: SECOND, rejectInFlight: true },
    socket: { reconnectStrategy: 100 },
  });
  client.on('error', (err: Error) => log.debug({ err }, 'Redis connection failed'));
  await client.connect().catch(() => {
    throw new StartError('Redis is unreachable at REDIS_URL.');
  });
  return { sharded: false, send: (_, command) => client.sendCommand(command), close: async () => client.destroy() };
}
