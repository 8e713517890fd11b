import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'redis';
import { freePort, kill, launch, scratchDir, times, until } from './processes.js';

/** Sends one command over a connection of its own. */
export async function command(url, ...args) {
  const client = createClient({
    url,
    RESP: 2,
    disableClientInfo: true,
    commandOptions: { timeout: 30_000, rejectInFlight: true },
    socket: { reconnectStrategy: false },
  }).on('error', () => {});
  await client.connect();
  try {
    return await client.sendCommand(args.map(String));
  } finally {
    client.destroy();
  }
}

/** Redis rewrites its configuration file as its role changes, so `start` brings it back as it was. */
async function startProcess(lines, options) {
  const [port, dir] = [await freePort(), scratchDir()];
  const file = join(dir, 'redis.conf');
  writeFileSync(file, [`port ${port}`, 'bind 127.0.0.1', `dir "${dir}"`, ...lines, ''].join('\n'));
  const server = {
    port,
    dir,
    url: `redis://127.0.0.1:${port}`,
    command: (...args) => command(server.url, ...args),
    async start() {
      server.child = launch('redis-server', [file, ...options.map(String)]);
      // A demand for a password shows as well as a PONG that it is up.
      await until(() => server.command('PING').catch(({ message }) => message.startsWith('NOAUTH')));
    },
    stop: () => kill(server.child),
  };
  await server.start();
  return server;
}

/** One redis-server on loopback. `start` brings it back on the same port and files. */
export const startRedisServer = (...options) =>
  startProcess(['appendonly yes', 'save ""', 'repl-diskless-sync-delay 0', 'repl-ping-replica-period 1'], options);

/** A Sentinel that watches `master` as "mymaster". */
export const startSentinel = (master, quorum, ...lines) =>
  startProcess([`sentinel monitor mymaster 127.0.0.1 ${master.port} ${quorum}`, ...lines], ['--sentinel']);

const several = (count, start) => Promise.all(times(count, start));
const urlsOf = (servers) => servers.map(({ url }) => url).join(',');
const stopAll = (servers) => () => Promise.all(servers.map((server) => server.stop()));

export const isMaster = async (server) => (await server.command('ROLE'))[0] === 'master';

export async function hasReplicas(master, count) {
  const info = await master.command('INFO', 'replication');
  return (info.match(/state=online,offset=[1-9]/g) ?? []).length === count;
}

/** A master with replicas and Sentinels, which agree that it is down after `downAfterMs` of silence. */
export async function startSentinelSet({ replicas = 1, sentinels = 1, downAfterMs = 30_000, sparesDisk } = {}) {
  // A write gets 503 if a replica takes half a second, as one can on a disk that many tests share.
  const master = await startRedisServer(...(sparesDisk ? ['--appendfsync', 'no'] : []));
  const inMemory = sparesDisk ? ['--appendonly', 'no', '--repl-diskless-load', 'swapdb'] : [];
  const copies = await several(replicas, () => startRedisServer(...inMemory));
  await Promise.all(copies.map((copy) => copy.command('REPLICAOF', '127.0.0.1', master.port)));
  await until(() => hasReplicas(master, replicas));
  const timing = [`down-after-milliseconds mymaster ${downAfterMs}`, 'failover-timeout mymaster 5000'];
  const watchers = await several(sentinels, () =>
    startSentinel(master, (sentinels >> 1) + 1, ...timing.map((line) => `sentinel ${line}`)),
  );
  const servers = [master, ...copies];
  return {
    env: { REDIS_MODE: 'sentinel', REDIS_URL: urlsOf(watchers) },
    masters: [master],
    servers,
    sentinels: watchers,
    stop: stopAll([...watchers, ...servers]),
  };
}

/** Three masters that share the slots evenly, each with `replicas`. */
export async function startCluster({ replicas = 0, nodeTimeoutMs = 30_000, startServer = startRedisServer } = {}) {
  const servers = await several(3 * (1 + replicas), async () => {
    const busPort = await freePort();
    const options = ['--cluster-enabled', 'yes', '--cluster-port', busPort, '--cluster-node-timeout', nodeTimeoutMs];
    const server = await startServer(...options, '--cluster-allow-replica-migration', 'no');
    return Object.assign(server, { busPort, id: await server.command('CLUSTER', 'MYID') });
  });
  const masters = servers.slice(0, 3);
  const firstSlot = (at) => Math.round((at * 16_384) / 3);
  for (const [at, master] of masters.entries()) {
    await master.command('CLUSTER', 'SET-CONFIG-EPOCH', at + 1);
    await master.command('CLUSTER', 'ADDSLOTSRANGE', firstSlot(at), firstSlot(at + 1) - 1);
  }
  // Every pair is introduced, as gossip would take seconds.
  for (const [at, server] of servers.entries()) {
    for (const other of servers.slice(0, at))
      await server.command('CLUSTER', 'MEET', '127.0.0.1', other.port, other.busPort);
  }
  for (const [at, copy] of servers.slice(3).entries())
    await until(() => copy.command('CLUSTER', 'REPLICATE', masters[at % 3].id));
  for (const server of servers)
    await until(async () => /cluster_state:ok/.test(await server.command('CLUSTER', 'INFO')));
  for (const master of masters) await until(() => hasReplicas(master, replicas));
  return { env: { REDIS_MODE: 'cluster', REDIS_URL: urlsOf(masters) }, masters, servers, stop: stopAll(servers) };
}

async function startStandalone() {
  const server = await startRedisServer();
  return { env: { REDIS_URL: server.url }, masters: [server], stop: server.stop };
}

const TOPOLOGIES = {
  standalone: startStandalone,
  sentinel: () => startSentinelSet({ sparesDisk: true }),
  cluster: startCluster,
};

/**
 * An empty Redis for one test or file, in the topology that TEST_REDIS names: the settings that point Shorthop at it, and
 * its masters.
 */
export const startRedis = () => TOPOLOGIES[process.env.TEST_REDIS || 'standalone']();
