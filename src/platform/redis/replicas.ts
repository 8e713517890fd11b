import { ErrorReply } from 'redis';
import { Problem } from '../problem.ts';
import { SECOND } from '../time.ts';
import type { Server } from './server.ts';

const RECOUNT_MS = 500;
const WAIT_MS = 500;
const MAX_LAG_SECONDS = 2;
/** Longer than it takes to learn of a promotion. */
const DOUBT_MS = 3 * SECOND;

const READS = /^(M?GET|EXISTS|H(M?GET|GETALL|LEN|VALS)|S(CARD|MEMBERS)|Z(CARD|M?SCORE)|[XZ](REV)?RANGE\w*)$/;
const KEYLESS = /^(PING|INFO|CONFIG|CLUSTER|ASKING)$/;

const unconfirmed = () =>
  new Problem('ERR_STORE_UNAVAILABLE', "Redis's replicas are not confirming writes. Try again shortly.");

/** A replica that is still loading its copy is online at offset 0, and one that is frozen stays online for a minute. */
function countKeepingUp(info: string): number {
  const replicas = [...info.matchAll(/state=online,offset=[1-9]\d*,lag=(\d+)/g)];
  return replicas.filter(([, lag]) => Number(lag) <= MAX_LAG_SECONDS).length;
}

interface Needs {
  /** How long to refuse writes from now. */
  holdMs: number;
  /** Called if the server will not tell how many replicas it has. */
  onUncounted: () => void;
}

/**
 * Makes a master answer a write only once its replicas have it. A replica that leaves may have been promoted, and then
 * whatever this master still takes is lost, so writes are refused for a moment before fewer replicas will do.
 */
export function withReplicas(server: Server, { holdMs, onUncounted }: Needs): Server {
  let isHeld = holdMs > 0;
  let needed: number | undefined;
  let shortSince: number | undefined;
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  async function recount(): Promise<void> {
    try {
      const count = countKeepingUp((await server.send(['INFO', 'replication'])) as string);
      if (count < (needed ?? 0) && performance.now() - (shortSince ??= performance.now()) < DOUBT_MS) return;
      needed = count;
      shortSince = undefined;
    } catch (error) {
      // Time out of touch proves nothing.
      shortSince &&= performance.now();
      const isDenied = error instanceof ErrorReply && /^(NOPERM|ERR unknown)/.test(error.message);
      if (!isDenied) throw error;
      clearInterval(timer);
      needed = 0;
      shortSince = undefined;
      onUncounted();
    }
  }

  /** WAIT holds up the socket, so there is one at a time, for all the writes that were answered before it. */
  function confirm(): Promise<void> {
    return (next ??= current.then(async () => {
      next = undefined;
      const wanted = needed!;
      const waiting = server.send(['WAIT', `${wanted}`, `${WAIT_MS}`]);
      current = waiting.catch(() => {});
      if (((await waiting) as number) < wanted) throw unconfirmed();
    }));
  }

  async function sendConfirmed(command: string[]): Promise<unknown> {
    if (shortSince !== undefined || isHeld) throw unconfirmed();
    // Sent before anything is awaited, to keep its place among the other commands.
    const [reply] = await Promise.all([server.send(command), needed === undefined && recount()]);
    if (needed) await confirm();
    return reply;
  }

  if (isHeld) setTimeout(() => (isHeld = false), holdMs).unref();
  const timer = setInterval(() => void recount().catch(() => {}), RECOUNT_MS).unref();
  return {
    ...server,
    send: (command) =>
      (needed === 0 && !isHeld) || READS.test(command[0]!) || KEYLESS.test(command[0]!)
        ? server.send(command)
        : sendConfirmed(command),
    close() {
      clearInterval(timer);
      server.close();
    },
  };
}
