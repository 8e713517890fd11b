import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { metricsOf } from '../support/metrics.js';
import { freePort, inParallel, signal, times, until } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { ADMIN } from '../support/shorthop.js';
import { timed } from './support/load.js';
import { preloading } from './support/preload.js';
import { makeDurable, msUntilWhole, owned, startOn } from './support/service.js';
import { clicksSettle } from './support/visitors.js';

const UNAVAILABLE = '503 ERR_STORE_UNAVAILABLE';
// As in production, every API request and create spends quota first.
const WITH_QUOTAS = { QUOTA_API: '100000/1m', QUOTA_CREATE: '100000/1m', QUOTA_LOGIN: '' };

const shorten = (app) => app.post('', { body: { url: 'https://example.com/new' } });

async function start(t, settings) {
  const redis = await owned(t, startRedis());
  const [server] = await makeDurable(redis);
  return { app: await startOn(t, redis, { ...WITH_QUOTAS, ...settings }), server };
}

const OUTAGES = {
  stopped: { begin: (server) => server.stop(), end: (server) => server.start() },
  frozen: { begin: ({ child }) => signal(child, 'SIGSTOP'), end: ({ child }) => signal(child, 'SIGCONT') },
};

for (const [name, { begin, end }] of Object.entries(OUTAGES)) {
  test(`with Redis ${name}, seen plain links redirect, all else gets 503 within 2 s, and the service recovers`, async (t) => {
    const { app, server } = await start(t, { LOG_LEVEL: 'info' });
    const [plain, unseen, locked, limited] = await Promise.all(
      [{}, {}, { password: 'open sesame' }, { max_clicks: 100 }].map((fields) => app.create(fields)),
    );
    const headers = { 'x-link-password': 'open sesame' };
    for (const link of [plain, locked, limited]) t.is((await app.visit(link.code, { headers })).status, 302);
    await clicksSettle(app);

    await begin(server);
    const requests = [
      ...[unseen.code, 'no-such-code', locked.code, limited.code].map((code) => () => app.visit(code, { headers })),
      () => shorten(app),
      () => app.delete(`/links/${plain.code}`, { token: plain.manage_token }),
    ];
    for (let round = 0; round < 2; round++) {
      for (const { result, ms } of await Promise.all(requests.map(timed))) {
        t.deepEqual([outcome(result), result.headers['retry-after']], [UNAVAILABLE, '2']);
        t.true(ms < 2000, `${ms} ms`);
      }
    }
    for (const _ of times(50)) t.is((await app.visit(plain.code)).location, plain.url);
    t.deepEqual((await app.send('GET', '/health')).json, { status: 'degraded', redis: 'down' });
    t.is((await app.send('GET', '/healthz')).status, 200);
    await until(() => app.child.output.includes('Redis is unreachable'));

    await end(server);
    t.true((await msUntilWhole([app])) < 5000);
    await clicksSettle(app);
    t.is((await app.stats(plain)).total_clicks, 51);
    t.deepEqual(app.child.output.match(/Redis is \w+/g), ['Redis is unreachable', 'Redis is back']);
  });
}

test('the copy serves no link past its expiry, and none after 15 minutes', async (t) => {
  const eightMinutesOnSignal = preloading(`process.on('SIGUSR2', () => {
    const { now } = Date;
    Date.now = () => now() + 8 * 60_000;
    console.log('later');
  });`);
  const { app, server } = await start(t, eightMinutesOnSignal);
  const links = [await app.create(), await app.create({ expiry: 0.1 })];
  const outcomes = async () => (await Promise.all(links.map(({ code }) => app.visit(code)))).map(outcome);
  async function wait(count) {
    process.kill(app.child.pid, 'SIGUSR2');
    await until(() => app.child.output.match(/^later$/gm).length === count);
  }

  await outcomes();
  await server.stop();
  t.deepEqual(await outcomes(), ['302', '302']);
  await wait(1);
  t.deepEqual(await outcomes(), ['302', '410 ERR_URL_EXPIRED']);
  await wait(2);
  t.deepEqual(await outcomes(), [UNAVAILABLE, UNAVAILABLE]);
});

test('clicks past the bound of the buffer are counted as lost, and the rest once', async (t) => {
  const { app, server } = await start(t, ADMIN);
  const token = await app.admin();
  // A click on a link with rules carries the destination, so long ones fill the buffer soon.
  const url = `https://example.com/${'x'.repeat(8000)}`;
  const link = await app.create({ url, rules: [{ device: 'mobile', url: 'https://example.com/m' }] }, token);
  await app.visit(link.code);
  await clicksSettle(app);

  await server.stop();
  const replies = await inParallel(times(3000), 16, async () => (await app.visit(link.code)).status);
  t.deepEqual(countsOf(replies), { 302: 3000 });
  await server.start();
  await until(async () => (await metricsOf(app)).clicks_lost_total > 0);
  await clicksSettle(app);
  const { clicks_lost_total: lost } = await metricsOf(app);
  t.true(lost < 1500);
  t.is((await app.stats(link, token)).total_clicks + lost, 3001);
});

const configure = (name, value) => (server) => server.command('CONFIG', 'SET', name, value);

const REFUSALS = {
  full: {
    begin: async (server) => {
      await server.command('SETRANGE', 'ballast', 2 ** 24, 'x');
      await server.command('CONFIG', 'SET', 'maxmemory', '10mb');
    },
    end: (server) => server.command('DEL', 'ballast'),
    detail: /is full/,
  },
  'a replica': {
    begin: async (server) => server.command('REPLICAOF', '127.0.0.1', await freePort()),
    end: (server) => server.command('REPLICAOF', 'NO', 'ONE'),
    detail: /is read-only/,
  },
  'short of replicas': {
    begin: configure('min-replicas-to-write', 1),
    end: configure('min-replicas-to-write', 0),
    detail: /is read-only/,
  },
  'unable to save': {
    begin: async (server) => {
      mkdirSync(join(server.dir, 'dump.rdb'));
      await server.command('CONFIG', 'SET', 'save', '3600 1');
      await server.command('BGSAVE');
      await until(async () => /bgsave_status:err/.test(await server.command('INFO', 'persistence')));
    },
    end: configure('save', ''),
    detail: /is read-only/,
  },
};

for (const [name, { begin, end, detail }] of Object.entries(REFUSALS)) {
  test(`while Redis is ${name}, visits and reads go on, writes get a clear 503, and an instance can start`, async (t) => {
    const { app, server } = await start(t);
    const link = await app.create();
    await begin(server);

    for (const _ of times(20)) t.is((await app.visit(link.code)).location, link.url);
    t.is(outcome(await app.visit('no-such-code')), '404 ERR_NOT_FOUND');
    t.is(outcome(await app.get(`/links/${link.code}`, { token: link.manage_token })), '200');
    const refusal = await shorten(app);
    t.is(outcome(refusal), UNAVAILABLE);
    t.regex(refusal.json.detail, detail);
    const late = await startOn(t, { env: { REDIS_URL: server.url } });
    t.is((await late.visit(link.code)).location, link.url);

    await end(server);
    await clicksSettle(app, [app, late]);
    t.is((await app.stats(link)).total_clicks, 21);
    t.notRegex(app.child.output, /"level":50/);
  });
}
