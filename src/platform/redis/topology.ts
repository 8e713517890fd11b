import type { Server } from './server.ts';
import type { Address } from './target.ts';

/**
 * Which master takes a key. The Redis client's own Sentinel and Cluster modes are not used: WAIT must follow a write on
 * its socket, and a write must never be sent again behind the caller's back.
 */
export interface Topology {
  send: (key: string | undefined, command: string[]) => Promise<unknown>;
  masters(): Server[];
  /** Looks up the masters again. Must have succeeded once before anything is sent. */
  refresh(): Promise<void>;
  close(): void;
}

export type Open = (address: Address) => Server;

export function standalone(server: Server): Topology {
  return {
    send: (_, command) => server.send(command),
    masters: () => [server],
    refresh: async () => {},
    close: () => server.close(),
  };
}

/** The values of the promises that keep, or the first failure if none does. */
export async function anyOf<Value>(promises: Promise<Value>[]): Promise<Value[]> {
  const results = await Promise.allSettled(promises);
  const values = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  if (values.length === 0) throw (results[0] as PromiseRejectedResult).reason;
  return values;
}
