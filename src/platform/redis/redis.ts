import { ErrorReply } from 'redis';
import { batched, chunks } from '../batch.ts';
import { redisErrors } from '../metrics.ts';
import { Problem } from '../problem.ts';
import type { Connection } from './connection.ts';
import type { Script } from './script.ts';

export type Argument = string | number;

/** What stores use. A call that Redis cannot serve for now rejects with ERR_STORE_UNAVAILABLE, and may still have run. */
export interface Redis {
  /** Whether commands run in the order in which they were sent, whatever their keys. Not so on Cluster. */
  keepsOrder: boolean;
  /** A command whose first argument is its key. */
  send<Reply = unknown>(command: string, key: string, ...args: Argument[]): Promise<Reply>;
  /** A command with no key, to any one master. */
  ask<Reply = unknown>(...command: string[]): Promise<Reply>;
  getMany(keys: string[]): Promise<(string | null)[]>;
  /** Calls of one script in one turn of the event loop travel together. */
  run<Reply = unknown>(script: Script, keys: string[], args?: Argument[]): Promise<Reply>;
  /** For a caller that has its calls together already. Fails if any of them does. */
  runMany<Reply = unknown>(script: Script, calls: Call[]): Promise<Reply[]>;
  close(): Promise<void>;
}

export interface Call {
  keys: string[];
  args: Argument[];
}

const OUTAGES: [reply: RegExp, detail: string, readOnly?: true][] = [
  [/\bOOM\b/, 'Redis is full, so nothing can be saved until it has more memory.', true],
  [
    /\b(READONLY|MISCONF|NOREPLICAS)\b/,
    'Redis is read-only for now, so nothing can be saved. Try again shortly.',
    true,
  ],
  [/\b(LOADING|BUSY|CLUSTERDOWN|MASTERDOWN|TRYAGAIN|MOVED|ASK|UNBLOCKED)\b/, 'Redis is not ready. Try again shortly.'],
];

/** Outages become problems. Any other error reply is a fault in Shorthop or its data, and stays as it is. */
function explain(error: unknown): Error {
  redisErrors.inc();
  if (error instanceof Problem) return error;
  if (!(error instanceof ErrorReply))
    return new Problem('ERR_STORE_UNAVAILABLE', 'Redis is unreachable. Try again shortly.');
  const [, detail, read_only] = OUTAGES.find(([pattern]) => pattern.test(error.message)) ?? [];
  return detail ? new Problem('ERR_STORE_UNAVAILABLE', detail, { read_only }) : error;
}

const hashTagOf = ({ keys }: Call) => /\{[^}]+\}/.exec(keys[0]!)?.[0] ?? keys[0]!;

export function createRedis(connection: Connection): Redis {
  const runners = new Map<Script, (call: Call) => Promise<unknown>>();

  const send = <Reply>(key: string | undefined, command: string[]) =>
    connection.send(key, command).catch((error) => Promise.reject(explain(error))) as Promise<Reply>;

  async function runBatch(script: Script, calls: Call[]): Promise<unknown[]> {
    const { keys, args } = calls[0]!;
    const command = ['EVALSHA', script.sha, `${calls.length * keys.length}`];
    for (const call of calls) command.push(...call.keys);
    command.push(`${keys.length}`, `${args.length}`);
    for (const call of calls) for (const arg of call.args) command.push(`${arg}`);

    let replies: unknown;
    try {
      replies = await connection.send(keys[0], command);
    } catch (error) {
      if (!(error as Error).message.startsWith('NOSCRIPT')) throw explain(error);
      replies = await send(keys[0], ['EVAL', script.source, ...command.slice(2)]);
    }
    return (replies as unknown[]).map((reply) => (reply instanceof Error ? explain(reply) : reply));
  }

  function run<Reply>(script: Script, keys: string[], args: Argument[] = []) {
    let runner = runners.get(script);
    if (!runner) {
      runner = batched((calls) => runBatch(script, calls), { groupOf: connection.sharded ? hashTagOf : undefined });
      runners.set(script, runner);
    }
    return runner({ keys, args }) as Promise<Reply>;
  }

  return {
    keepsOrder: !connection.sharded,
    send: (command, key, ...args) => send(key, [command, key, ...args.map(String)]),
    ask: (...command) => send(undefined, command),
    async getMany(keys) {
      if (connection.sharded || keys.length === 0)
        return Promise.all(keys.map((key) => send<string | null>(key, ['GET', key])));
      return send(keys[0], ['MGET', ...keys]);
    },
    run,
    async runMany<Reply>(script: Script, calls: Call[]) {
      if (connection.sharded) return Promise.all(calls.map(({ keys, args }) => run<Reply>(script, keys, args)));
      const replies = ([] as unknown[]).concat(
        ...(await Promise.all(chunks(calls, 256).map((part) => runBatch(script, part)))),
      );
      const failure = replies.find((reply) => reply instanceof Error);
      if (failure) throw failure;
      return replies as Reply[];
    },
    close: () => connection.close(),
  };
}
