import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../log.ts';
import { StartError } from '../problem.ts';
import type { Settings } from '../settings.ts';
import { SECOND } from '../time.ts';
import { cluster } from './cluster.ts';
import { withReplicas } from './replicas.ts';
import { sentinel } from './sentinel.ts';
import { openServer, type Greeting } from './server.ts';
import { parseTarget, type Address, type Target } from './target.ts';
import { standalone, type Open, type Topology } from './topology.ts';

/** One connection to Redis, whatever its topology. Replies have RESP2 shapes. */
export interface Connection {
  /** Whether keys in different hash slots must go in separate commands. */
  sharded: boolean;
  send(key: string | undefined, command: string[]): Promise<unknown>;
  /** A command with no key, to every master. */
  askEach(command: string[]): Promise<unknown[]>;
  close(): Promise<void>;
}

/**
 * `durable` connections answer a write only once the connected replicas have it. `quotas` is the quota database.
 */
export type Purpose = 'plain' | 'durable' | 'quotas';

const START_MS = 5 * SECOND;
const REFRESH_MS = 500;
const HURRIED_REFRESH_MS = 100;

/** Failures that waiting will not mend, with what to change. */
const MISTAKES: [RegExp, string][] = [
  [/^(WRONGPASS|NOAUTH|ERR AUTH)/, 'Check the user name and password in it.'],
  [/^NOPERM/, 'Allow its user that command.'],
  [/^ERR (DB index|SELECT)/, 'Check the database number in it.'],
  [/^ERR No such master/, 'Set REDIS_SENTINEL_NAME to the name that the Sentinels use.'],
  [/^ERR (unknown command .(SENTINEL|CLUSTER)|This instance has cluster support disabled)/, 'Check REDIS_MODE.'],
  [/certificate/, 'Use the host name on its certificate, and name a private authority in NODE_EXTRA_CA_CERTS.'],
];

const authentication = ({ credentials }: Target, optional = false): Greeting[] =>
  credentials.length > 0 ? [{ command: ['AUTH', ...credentials], optional }] : [];

/** Where the next database cannot be selected, the session stays in the one that the URL names. */
const selection = ({ database }: Target, orNext: boolean): Greeting[] => [
  ...(database > 0 ? [{ command: ['SELECT', `${database}`] }] : []),
  ...(orNext ? [{ command: ['SELECT', `${database + 1}`], optional: true }] : []),
];

function openTopology({ REDIS_MODE, REDIS_SENTINEL_NAME }: Settings, target: Target, open: Open): Topology {
  const { scheme, addresses } = target;
  if (REDIS_MODE === 'standalone') return standalone(open(addresses[0]!));
  // Sentinels often ask for no password where their master does.
  const greetings = authentication(target, REDIS_MODE === 'sentinel');
  const openGuide = (address: Address) => openServer(address, { scheme, greetings });
  return REDIS_MODE === 'sentinel'
    ? sentinel(addresses.map(openGuide), REDIS_SENTINEL_NAME, open)
    : cluster(addresses, open, openGuide);
}

/** Waits for a Redis that is starting too, and for as long as it takes to load its data. */
async function reach(topology: Topology, where: string): Promise<void> {
  for (let deadline = Date.now() + START_MS; ; await sleep(50)) {
    try {
      await topology.refresh();
      await Promise.all(topology.masters().map(async (master) => master.isUp() || master.send(['PING'])));
      return;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (message.startsWith('LOADING')) deadline = Date.now() + START_MS;
      const advice = MISTAKES.find(([pattern]) => pattern.test(message))?.[1];
      if (!advice && Date.now() < deadline) continue;
      topology.close();
      // Redis repeats the arguments of a command that it does not know, and those of AUTH are secret.
      const reason = message.replace(/, with args.*|\.\s*$/s, '') || code;
      throw new StartError(`Cannot use the Redis in ${where}: ${reason}. ${advice ?? 'Is it running there?'}`);
    }
  }
}

export async function connect(settings: Settings, log: Log, purpose: Purpose): Promise<Connection> {
  const { REDIS_MODE: mode } = settings;
  const setting = purpose === 'quotas' && settings.QUOTA_REDIS_URL ? 'QUOTA_REDIS_URL' : 'REDIS_URL';
  const target = parseTarget(settings[setting]!, setting, mode === 'sentinel' ? 26_379 : 6379);
  if (mode === 'standalone' && target.addresses.length > 1) {
    throw new StartError(`${setting} lists several nodes, so REDIS_MODE must be sentinel or cluster.`);
  }
  const wantsNext = purpose === 'quotas' && setting === 'REDIS_URL' && mode !== 'cluster';
  const greetings = [...authentication(target), ...selection(target, wantsNext)];

  const away = new Set<Address>();
  let isOpen = false;
  // A process has one durable connection, which is never idle, so that one speaks for the others to the same Redis.
  const tellsOutages = purpose === 'durable' || setting === 'QUOTA_REDIS_URL';

  function onChange(address: Address, failure?: Error) {
    if (!isOpen) return;
    const wasWhole = away.size === 0;
    if (failure) away.add(address);
    else away.delete(address);
    if (!tellsOutages || wasWhole === (away.size === 0)) return;
    if (failure) log.warn({ setting, address, reason: failure.message }, 'Redis is unreachable');
    else log.info({ setting }, 'Redis is back');
  }

  const topology = openTopology(settings, target, (address) => {
    const server = openServer(address, { scheme: target.scheme, greetings, onChange });
    if (purpose !== 'durable') return server;
    return withReplicas(server, {
      // A master that Sentinel has replaced goes on answering, so an instance that has yet to look would miss new links.
      holdMs: isOpen && mode === 'sentinel' ? 3 * REFRESH_MS : 0,
      onUncounted: () => log.warn({ address }, 'Redis refuses INFO, so writes cannot wait for its replicas'),
    });
  });
  await reach(topology, `${setting} (${target.addresses.join(', ')})`);
  isOpen = true;

  async function followMasters() {
    while (isOpen) {
      await sleep(away.size > 0 ? HURRIED_REFRESH_MS : REFRESH_MS, undefined, { ref: false });
      if (isOpen) await topology.refresh().catch((err: Error) => log.debug({ err }, 'No node named the masters'));
    }
  }
  if (mode !== 'standalone') void followMasters();

  return {
    sharded: mode === 'cluster',
    send: topology.send,
    askEach: (command) => Promise.all(topology.masters().map((master) => master.send(command))),
    async close() {
      isOpen = false;
      topology.close();
    },
  };
}
