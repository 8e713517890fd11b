import { createClient } from 'redis';
import { freePort, kill, launch, scratchDir, until } from './processes.js';

/** Sends one command over a connection of its own. */
export async function command(url, ...args) {
  const client = createClient({ url, RESP: 2, socket: { reconnectStrategy: false } }).on('error', () => {});
  await client.connect();
  try {
    return await client.sendCommand(args.map(String));
  } finally {
    client.destroy();
  }
}

/** One redis-server on loopback. `start` brings it back on the same port and files. */
export async function startRedisServer(...options) {
  const [port, dir] = [await freePort(), scratchDir()];
  const server = {
    port,
    dir,
    url: `redis://127.0.0.1:${port}`,
    command: (...args) => command(server.url, ...args),
    async start() {
      server.child = launch('redis-server', [
        '--port',
        `${port}`,
        '--bind',
        '127.0.0.1',
        '--dir',
        dir,
        '--appendonly',
        'yes',
        '--save',
        '',
        ...options,
      ]);
      await until(() => server.command('PING'));
    },
    stop: () => kill(server.child),
  };
  await server.start();
  return server;
}

/** An empty Redis for one test or file: the settings that point Shorthop at it, and its masters. */
export async function startRedis() {
  const server = await startRedisServer();
  return { env: { REDIS_URL: server.url }, masters: [server], stop: server.stop };
}
