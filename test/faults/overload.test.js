import { once } from 'node:events';
import { connect } from 'node:net';
import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { signal, times } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { owned, startOn } from './support/service.js';

test('visits past the bound are refused, and the rest are served', async (t) => {
  const app = await startOn(t, await owned(t, startRedis()));
  const link = await app.create();
  const request = (headers = '') => `GET /${link.code} HTTP/1.1\r\nHost: a\r\n${headers}\r\n`;
  const sockets = times(50, () => connect(app.port, '127.0.0.1').setEncoding('latin1'));
  for (const socket of sockets) socket.write(request());
  await Promise.all(sockets.map((socket) => once(socket, 'data')));

  // Sent while the service is stopped, so that it finds them all waiting at once.
  signal(app.child, 'SIGSTOP');
  const flood = request().repeat(299) + request('Connection: close\r\n');
  const replies = Promise.all(sockets.map(async (socket) => (await socket.toArray()).join('')));
  await Promise.all(sockets.map((socket) => new Promise((written) => socket.write(flood, written))));
  signal(app.child, 'SIGCONT');

  const text = (await replies).join('');
  const counts = countsOf(text.match(/(?<=HTTP\/1\.1 )\d+/g));
  t.is(counts[302] + counts[503], 15_000);
  t.true(counts[302] >= 10_000);
  t.is(text.match(/ERR_OVERLOADED/g).length, counts[503]);
  t.is((await app.visit(link.code)).location, link.url);
});

test('a flood of sign-ins is refused past a short queue, and visits go on', async (t) => {
  const app = await startOn(t, await owned(t, startRedis()));
  const link = await app.create();
  const bodyOf = (at) => ({ email: `nobody${at}@example.com`, password: 'not the password' });
  const tries = times(100, (at) => app.post('/account/login', { body: bodyOf(at) }).then(outcome));

  t.is((await app.visit(link.code)).location, link.url);
  const counts = countsOf(await Promise.all(tries));
  t.deepEqual(Object.keys(counts).sort(), ['401 ERR_UNAUTHORIZED', '503 ERR_OVERLOADED']);
});
