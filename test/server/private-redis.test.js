import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { once } from 'node:events';
import test from 'ava';
import { createClient } from 'redis';
import { onPath } from '../../scripts/programs.js';
import { exitCode, inParallel, launch, scratchDir, signal, times, until } from '../support/processes.js';
import { BIN, startInstance } from '../support/shorthop.js';

async function start(t, settings = {}) {
  const app = await startInstance({ DATA_DIR: scratchDir(), ...settings });
  t.teardown(() => app.stop());
  return app;
}

/** The ids of the live processes in a launched program's group whose command line matches. */
function processesOf(child, pattern) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,pgid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, group, state, ...args]) => +group === child.pid && state[0] !== 'Z' && pattern.test(args.join(' ')))
    .map(([pid]) => Number(pid));
}
// The service asks for the version as it starts, which is no server.
const redisOf = (child) => processesOf(child, /(redis|valkey)-server (?!--version)/);

async function ask(app, ...command) {
  const socket = { path: join(app.env.DATA_DIR, 'redis/redis.sock'), reconnectStrategy: false };
  const client = await createClient({ socket, RESP: 2 })
    .on('error', () => {})
    .connect();
  return client.sendCommand(command).finally(() => client.destroy());
}

const createMany = (app, count) =>
  inParallel(times(count), 10, (at) => app.create({ url: `https://example.com/${at}` }));

async function resolvesAll(t, app, links) {
  const locations = await inParallel(links, 10, async ({ code }) => (await app.visit(code)).location);
  t.deepEqual(
    locations,
    links.map(({ url }) => url),
  );
}

async function refusal(t, env) {
  const child = launch(process.execPath, [BIN, 'serve'], { env });
  t.is(await exitCode(child), 1);
  return until(() => child.output);
}

test.serial('it has no port, keeps an append-only file, never evicts, and is closed to other users', async (t) => {
  const app = await start(t, { REDIS_FSYNC: 'everysec' });
  const wanted = { port: '0', appendonly: 'yes', appendfsync: 'everysec', 'maxmemory-policy': 'noeviction' };
  for (const [name, value] of Object.entries(wanted)) t.deepEqual(await ask(app, 'CONFIG', 'GET', name), [name, value]);
  t.is(statSync(join(app.env.DATA_DIR, 'redis')).mode & 0o777, 0o700);
});

test.serial('every acknowledged link resolves after kill -9 of the service and its Redis in mid-load', async (t) => {
  const app = await start(t);
  t.deepEqual(await ask(app, 'CONFIG', 'GET', 'appendfsync'), ['appendfsync', 'always']);
  const acknowledged = [];
  await t.throwsAsync(
    inParallel(times(10_000), 20, async (at) => {
      if (acknowledged.push(await app.create({ url: `https://example.com/${at}` })) === 200)
        signal(app.child, 'SIGKILL');
    }),
  );
  await exitCode(app.child);
  await app.start();
  t.true(acknowledged.length >= 200);
  await resolvesAll(t, app, acknowledged);
});

test.serial('a Redis that dies is started again, and ends when the service alone is killed', async (t) => {
  const app = await start(t);
  const links = await createMany(app, 5);
  const [first] = redisOf(app.child);
  process.kill(first, 'SIGKILL');
  await until(() => redisOf(app.child).some((pid) => pid !== first));
  links.push(await until(() => app.create()));
  await until(async () => (await app.send('GET', '/health')).status === 200);
  await resolvesAll(t, app, links);

  app.child.kill('SIGKILL');
  await t.notThrowsAsync(until(() => processesOf(app.child, /./).length === 0));
});

test.serial('a Redis left by a killed service is ended before the next one starts', async (t) => {
  const app = await start(t);
  const links = await createMany(app, 5);
  const killed = app.child;
  const [leftover] = redisOf(killed);
  process.kill(processesOf(killed, /^\/bin\/sh /)[0], 'SIGKILL');
  killed.kill('SIGKILL');
  // Frozen, it answers nothing, like one that has only just been started.
  process.kill(leftover, 'SIGSTOP');
  await exitCode(killed);

  const claims = () => readdirSync(join(app.env.DATA_DIR, 'redis')).filter((name) => name.startsWith('serve-'));
  const [stale] = claims();
  const started = app.start();
  await until(() => !claims().includes(stale));
  await t.throwsAsync(until(() => redisOf(app.child).length > 0, 0.5));
  process.kill(leftover, 'SIGCONT');
  await started;

  t.deepEqual(redisOf(killed), []);
  t.is(redisOf(app.child).length, 1);
  await resolvesAll(t, app, links);
});

test.serial('of services that start at once on one DATA_DIR, one serves and the others say why not', async (t) => {
  const DATA_DIR = scratchDir();
  const results = await Promise.allSettled(times(3, () => start(t, { DATA_DIR })));
  const served = results.flatMap(({ value }) => value ?? []);
  t.is(served.length, 1);
  for (const { reason } of results) if (reason) t.regex(reason.message, /Another Shorthop is using/);
  await resolvesAll(t, served[0], await createMany(served[0], 1));
});

for (const name of ['SIGINT', 'SIGTERM']) {
  test.serial(`${name} to the whole process group lets a request finish, and leaves nothing running`, async (t) => {
    const app = await start(t);
    const link = await app.create();
    const headers = { 'content-type': 'application/json', expect: '100-continue' };
    const slow = request({ host: '127.0.0.1', port: app.port, method: 'POST', path: '/api/v1', headers });
    await once(slow, 'continue');
    await inParallel(times(50), 10, () => app.visit(link.code));

    const before = redisOf(app.child);
    signal(app.child, name);
    // Where the signal stops Redis, it is started again for what remains.
    if (name === 'SIGTERM') await until(() => !redisOf(app.child).includes(before[0]) && ask(app, 'PING'));
    await t.throwsAsync(until(() => app.child.exitCode !== null, 1));
    const [response] = await once(slow.end(JSON.stringify({ url: 'https://example.com/late' })), 'response');
    t.is(response.statusCode, 201);
    const late = JSON.parse(Buffer.concat(await response.toArray()));
    t.is(await exitCode(app.child), 0);
    t.deepEqual(redisOf(app.child), []);

    await app.start();
    await resolvesAll(t, app, [late]);
    t.is((await app.stats(link, undefined, (stats) => stats.total_clicks >= 50)).total_clicks, 50);
  });
}

test.serial('DATA_DIR may be long and hold any character, and the server may be Valkey', async (t) => {
  const PATH = scratchDir();
  symlinkSync(onPath('redis-server')[0], join(PATH, 'valkey-server'));
  for (const name of ['a b,c#d?e%20"é', 'long'.repeat(50)]) {
    const app = await start(t, { DATA_DIR: join(scratchDir(), name), PATH });
    await resolvesAll(t, app, await createMany(app, 1));
    app.child.kill('SIGTERM');
    t.is(await exitCode(app.child), 0);
    t.deepEqual(readdirSync(join(app.env.DATA_DIR, 'redis')), ['appendonlydir']);
  }
});

test.serial('a start that cannot work names the cause', async (t) => {
  const PATH = scratchDir();
  writeFileSync(join(PATH, 'redis-server'), '#!/bin/sh\necho "Redis server v=6.2.14"\n', { mode: 0o755 });
  t.regex(await refusal(t, { PATH }), /no redis-server or valkey-server 7\.0 or later on PATH/);
  t.regex(await refusal(t, { DATA_DIR: join(PATH, 'redis-server') }), /Cannot keep data in .*Set DATA_DIR/);

  const DATA_DIR = scratchDir();
  mkdirSync(join(DATA_DIR, 'redis/appendonlydir'), { recursive: true });
  writeFileSync(join(DATA_DIR, 'redis/appendonlydir/appendonly.aof.manifest'), 'damaged\n');
  t.regex(await refusal(t, { DATA_DIR }), /Redis could not start in [^]*manifest/);
});
