import { once } from 'node:events';
import { createServer } from 'node:net';
import test from 'ava';
import { METRICS, metricsOf, REDIRECTS } from '../support/metrics.js';
import { exitCode, freePort, inParallel, launch, signal, times, until } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { BIN, startShorthop } from '../support/shorthop.js';

const TWO = { ...METRICS, WORKERS: '2' };

const logOf = (app) => (app.child.output.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));

/** Each logged request names the process that served it. */
async function servingPids(app, count) {
  const since = logOf(app).length;
  return until(async () => {
    await app.get('/links', { agent: false });
    const requests = logOf(app)
      .slice(since)
      .filter(({ msg }) => msg === 'request');
    const pids = [...new Set(requests.map(({ pid }) => pid))];
    return pids.length === count && pids;
  });
}

async function listening(t) {
  const server = createServer().listen(await freePort(), '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close());
  return server;
}

test('a process that dies is replaced, and its counts stay in the metrics', async (t) => {
  const app = await startShorthop(TWO, t);
  const link = await app.create();
  await inParallel(times(10), 2, () => app.visit(link.code, { agent: false }));
  const [victim, survivor] = await servingPids(app, 2);
  t.is((await metricsOf(app))[REDIRECTS], 10);

  process.kill(victim, 'SIGKILL');
  await until(() => app.child.output.includes('Replacing the serving process'));
  const pids = await servingPids(app, 2);
  t.true(pids.includes(survivor) && !pids.includes(victim));
  t.like(await metricsOf(app), { [REDIRECTS]: 10, 'restarts_total{of="serving process"}': 1 });
  t.is(logOf(app).filter(({ msg }) => msg.startsWith('Shorthop is serving')).length, 1);
});

test('no process outlives a primary that is killed', async (t) => {
  const app = await startShorthop(TWO, t);
  await servingPids(app, 2);
  // They share its output, which ends only when the last of them has.
  const ended = once(app.child.stdout.ref(), 'end');
  process.kill(app.child.pid, 'SIGKILL');
  await t.notThrowsAsync(ended);
});

test('Ctrl-C, which reaches every process and may come twice, stops them all cleanly', async (t) => {
  const app = await startShorthop(TWO, t);
  await servingPids(app, 2);
  signal(app.child, 'SIGINT');
  t.is(await app.stop('SIGINT'), 0);
  t.deepEqual(
    logOf(app).filter(({ level }) => level > 30),
    [],
  );
});

test('a port that is taken stops the start, and is said once', async (t) => {
  const redis = await startRedis();
  t.teardown(() => redis.stop());
  const PORT = `${(await listening(t)).address().port}`;
  const child = launch(process.execPath, [BIN, 'serve'], { env: { ...redis.env, ...TWO, PORT } });
  const ended = once(child.stderr.ref(), 'end');
  t.is(await exitCode(child), 1);
  await ended;
  t.is(child.output.match(/Cannot listen on 127\.0\.0\.1 port \d+ \(EADDRINUSE\)/g).length, 1);
});

test('a start that is waiting for Redis can be stopped', async (t) => {
  const silent = await listening(t);
  const env = { REDIS_URL: `redis://127.0.0.1:${silent.address().port}`, PORT: `${await freePort()}` };
  const child = launch(process.execPath, [BIN, 'serve'], { env });
  const [socket] = await once(silent, 'connection');
  silent.on('connection', (later) => later.resume());
  socket.resume();
  signal(child, 'SIGTERM');
  t.is(await exitCode(child), 0);
});
