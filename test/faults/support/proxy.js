import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP proxy on loopback in front of one Redis, which can lose replies. */
export async function startProxy(t, redisPort) {
  const sockets = new Set();
  let trap;

  const server = createServer({ noDelay: true }, (client) => {
    const redis = connect({ port: redisPort, host: '127.0.0.1', noDelay: true });
    for (const socket of [client, redis]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    }
    redis.pipe(client);
    redis.on('close', () => client.destroy());
    client.on('close', () => redis.end());

    client.on('data', (bytes) => {
      if (redis.writableEnded) return;
      if (!trap?.pattern.test(bytes.toString())) return void redis.write(bytes);
      // Redis runs what it has read, and then hangs up too.
      redis.unpipe(client).resume().end(bytes).once('close', trap.sprung);
      trap = undefined;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });

  return {
    env: { REDIS_URL: `redis://127.0.0.1:${server.address().port}` },
    /** Lets the next command that matches run, and cuts the connection in place of its reply. */
    dropReplyTo: (pattern) => new Promise((sprung) => (trap = { pattern, sprung })),
  };
}
