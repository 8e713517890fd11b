import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import test from 'ava';
import { until } from '../support/processes.js';
import { startRedisServer } from '../support/redis.js';
import { startInstance } from '../support/shorthop.js';

const NO_DISK = ['--appendonly', 'no'];
const NO_CONFIG = ['--rename-command', 'CONFIG', ''];

async function redisWith(t, options) {
  const redis = await startRedisServer(...options);
  t.teardown(() => redis.stop());
  return redis;
}

const REFUSED = {
  'evicts any key': [['--maxmemory-policy', 'allkeys-lru'], /evicts keys \(allkeys-lru\).*noeviction/],
  'evicts keys with a TTL, and hides CONFIG': [['--maxmemory-policy', 'volatile-lru', ...NO_CONFIG], /evicts keys/],
  'keeps nothing on disk': [NO_DISK, /keeps nothing on disk.*appendonly/],
};
for (const [title, [options, message]] of Object.entries(REFUSED)) {
  test.serial(`a Redis that ${title} is refused before anything is written`, async (t) => {
    const redis = await redisWith(t, options);
    const error = await t.throwsAsync(startInstance({ REDIS_URL: redis.url }), { message });
    t.regex(error.message, /ALLOW_VOLATILE_REDIS=true/);
    t.is(await redis.command('DBSIZE'), 0);
  });
}

const ACCEPTED = {
  'is volatile, when that is allowed': {
    options: [...NO_DISK, '--maxmemory-policy', 'allkeys-lru'],
    settings: { ALLOW_VOLATILE_REDIS: 'true' },
  },
  'only takes snapshots': { options: [...NO_DISK, '--save', '60', '1'], warning: /no append-only file/ },
  'hides CONFIG': { options: [...NO_DISK, ...NO_CONFIG], warning: /no append-only file/ },
  'hides CONFIG and INFO': {
    options: [...NO_CONFIG, '--rename-command', 'INFO', ''],
    warning: /Make sure that it keeps its data/,
  },
};
for (const [title, { options, settings, warning }] of Object.entries(ACCEPTED)) {
  test.serial(`a Redis that ${title} is used`, async (t) => {
    const redis = await redisWith(t, options);
    const app = await startInstance({ REDIS_URL: redis.url, ...settings });
    t.teardown(() => app.stop());
    const link = await app.create();
    t.is((await app.visit(link.code)).location, link.url);
    if (warning) await until(() => warning.test(app.child.output));
  });
}

test.serial('a Redis older than 7.0 is refused, even where a volatile one is allowed', async (t) => {
  const redis = await redisWith(t, []);
  // Keeps the reply's length, which the protocol states.
  const aged = (reply) =>
    reply.replace(/redis_version:[\d.]+/, (line) => 'redis_version:6.2.'.padEnd(line.length, '0'));
  const proxy = createServer((client) => {
    const server = connect(redis.port, '127.0.0.1').setEncoding('latin1');
    client.on('error', () => {}).pipe(server);
    server.on('error', () => {}).on('data', (reply) => client.write(aged(reply), 'latin1'));
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const settings = { REDIS_URL: `redis://127.0.0.1:${proxy.address().port}`, ALLOW_VOLATILE_REDIS: 'true' };
  await t.throwsAsync(startInstance(settings), { message: /is 6\.2\.0+\. Shorthop needs 7\.0 or later/ });
});

test.serial('a node of a cluster is refused as a standalone Redis', async (t) => {
  const redis = await redisWith(t, ['--cluster-enabled', 'yes']);
  await t.throwsAsync(startInstance({ REDIS_URL: redis.url }), { message: /Set REDIS_MODE=cluster/ });
});
