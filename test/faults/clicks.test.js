import test from 'ava';
import { metricsOf } from '../support/metrics.js';
import { until } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { preloading } from './support/preload.js';
import { startProxy } from './support/proxy.js';
import { owned, startOn } from './support/service.js';
import { clicksSettle, startVisitors } from './support/visitors.js';

// What marks each write of the click pipeline: the keys that it names.
const APPEND = /:writer:/;
const COUNT = /j:\{/;
const FINISH = /:dead\r/;
const TAKE = /:lease\r(?![^]*:dead\r)/;

const EXACT = { missing: 0, extra: 0, others: {} };

/** Until then, the reply to a script may only be that Redis does not have it yet. */
const firstRoundEnds = ({ masters }) =>
  until(async () => /cmdstat_xack/.test(await masters[0].command('INFO', 'commandstats')));

test('kill -9 five times under load loses no answered click, and adds only those in flight', async (t) => {
  const app = await startOn(t, await owned(t, startRedis()));
  const visitors = await startVisitors(t, [app], 16);
  for (let kills = 0; kills < 5; kills++) {
    await visitors.advance(2000);
    await app.stop('SIGKILL');
    await app.start();
  }
  const { missing, extra, others } = await visitors.finish();
  t.deepEqual({ missing, extra, others: Object.keys(others) }, { missing: 0, extra: 0, others: ['cut'] });
});

test('workers killed at each step of a round leave the count exact', async (t) => {
  const redis = await owned(t, startRedis());
  const proxy = await startProxy(t, redis.masters[0].port);
  const app = await startOn(t, redis, { ROLES: 'api,redirector' });
  const worker = await startOn(t, proxy, { ROLES: 'worker' });
  const visitors = await startVisitors(t, [app], 4);
  await firstRoundEnds(redis);

  for (const step of [TAKE, COUNT, FINISH, COUNT, COUNT]) {
    await proxy.dropReplyTo(step);
    await worker.stop('SIGKILL');
    await worker.start();
  }
  t.deepEqual(await visitors.finish(), EXACT);
});

test('writes whose replies are dropped are retried, and the count is exact', async (t) => {
  const redis = await owned(t, startRedis());
  const proxy = await startProxy(t, redis.masters[0].port);
  const app = await startOn(t, proxy);
  const visitors = await startVisitors(t, [app], 4);
  await firstRoundEnds(redis);

  for (let round = 0; round < 3; round++) {
    for (const write of [APPEND, APPEND, TAKE, COUNT, FINISH]) await proxy.dropReplyTo(write);
  }
  t.deepEqual(await visitors.finish(), EXACT);
});

test('a background thread that dies is replaced, and what it logged is kept', async (t) => {
  const crashOnSignal = preloading(`
    const { BroadcastChannel, threadId } = require('node:worker_threads');
    const orders = new BroadcastChannel('orders');
    orders.unref();
    if (threadId === 0) process.on('SIGUSR2', () => orders.postMessage('crash'));
    else orders.onmessage = () => {
      Promise.reject(new Error('last words'));
      setImmediate(() => { throw new Error('a crash'); });
    }`);
  const app = await startOn(t, await owned(t, startRedis()), crashOnSignal);
  await clicksSettle(app);
  const visitors = await startVisitors(t, [app], 2);
  process.kill(app.child.pid, 'SIGUSR2');
  await until(() => /a crash.*Replacing the background thread/.test(app.child.output));
  t.regex(app.child.output, /last words/);
  t.deepEqual(await visitors.finish(), EXACT);
  t.is((await metricsOf(app))['restarts_total{of="background thread"}'], 1);
});
