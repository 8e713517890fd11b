import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { freePort, scratchDir } from '../support/processes.js';
import { command, startCluster, startRedisServer, startSentinel } from '../support/redis.js';
import { ADMIN } from '../support/shorthop.js';
import { owned, startOn } from './support/service.js';

const PASSWORD = 'p@ss/w,rd#1';
const LOGIN = `shorthop:${encodeURIComponent(PASSWORD)}@`;
const RULES = '~* +@read +@write +@scripting +@connection -@dangerous +info +wait +time +cluster|slots'.split(' ');

const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(scratchDir(), name));
const REQUEST = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1'.split(' ');
execFileSync('openssl', [...REQUEST, '-keyout', key, '-out', certificate], { stdio: 'ignore' });
const TRUSTING = { NODE_EXTRA_CA_CERTS: certificate };

const tlsSettings = (port) =>
  Object.entries({
    port,
    'key-file': key,
    'cert-file': certificate,
    'ca-cert-file': certificate,
    'auth-clients': 'no',
    replication: 'yes',
    cluster: 'yes',
  }).map(([name, value]) => [`tls-${name}`, value]);

/** Keeps its plain port too, for the test's own commands. */
async function startSecureServer(...options) {
  const tlsPort = await freePort();
  const server = await startRedisServer(
    ...options,
    ...tlsSettings(tlsPort).flatMap(([name, value]) => [`--${name}`, value]),
  );
  await server.command('ACL', 'SETUSER', 'shorthop', 'on', `>${PASSWORD}`, ...RULES);
  return Object.assign(server, { tlsPort });
}

const secureUrl = (...ports) => `rediss://${LOGIN}${ports.map((port) => `127.0.0.1:${port}`).join(',')}`;

const SECURE = {
  async standalone(t) {
    const server = await owned(t, startSecureServer());
    return { env: { REDIS_URL: secureUrl(server.tlsPort) }, masters: [server] };
  },
  async sentinel(t) {
    const [server, port] = [await owned(t, startSecureServer()), await freePort()];
    await owned(
      t,
      startSentinel({ port: server.tlsPort }, 1, ...tlsSettings(port).map((setting) => setting.join(' '))),
    );
    // The first Sentinel is away, and the second has no such user.
    return { env: { REDIS_MODE: 'sentinel', REDIS_URL: `${secureUrl(await freePort(), port)}/3` }, masters: [server] };
  },
  async cluster(t) {
    const { masters } = await owned(t, startCluster({ startServer: startSecureServer }));
    return { env: { REDIS_MODE: 'cluster', REDIS_URL: secureUrl(masters[0].tlsPort) }, masters };
  },
};

for (const [name, start] of Object.entries(SECURE)) {
  test(`${name} over TLS, as a user with no more rights than are documented`, async (t) => {
    const redis = await start(t);
    const app = await startOn(t, redis, { ...ADMIN, ...TRUSTING, QUOTA_API: '', QUOTA_CREATE: '' });
    const token = await app.admin();
    for (const link of [await app.create(), await app.create({ tags: ['a'] }, token)]) {
      t.is((await app.visit(link.code)).location, link.url);
      await app.stats(link, token, (stats) => stats.total_clicks === 1);
      t.is((await app.post(`/admin/links/${link.code}/block`, { token })).status, 200);
    }
    for (const master of redis.masters) {
      t.regex(await master.command('CLIENT', 'LIST'), /user=shorthop/);
      const denied = (await master.command('ACL', 'LOG')).map((entry) => entry[entry.indexOf('object') + 1]);
      t.deepEqual(
        denied.filter((what) => what !== 'config|get'),
        [],
      );
    }
  });
}

test('a Redis that cannot be used stops the start with the cause, and never the password', async (t) => {
  const server = await owned(t, startSecureServer());
  const sentinel = await owned(t, startSentinel(server, 1));
  const address = `127.0.0.1:${server.port}`;
  const cases = [
    [{ REDIS_URL: `redis://:hunter2@127.0.0.1:${await freePort()}` }, /REDIS_URL \(127\.0\.0\.1:\d+\): .*ECONNREFUSED/],
    [{ REDIS_URL: `redis://shorthop:hunter2@${address}` }, /WRONGPASS.*Check the user name and password/],
    [{ REDIS_URL: `redis://:hunter2@${address}/one` }, /REDIS_URL must look like/],
    [{ REDIS_URL: `redis://${address}/99` }, /Check the database number/],
    [{ REDIS_URL: `redis://${address},${address}` }, /REDIS_MODE must be sentinel or cluster/],
    [{ REDIS_URL: secureUrl(server.tlsPort) }, /certificate.*NODE_EXTRA_CA_CERTS/],
    [{ REDIS_URL: server.url, REDIS_MODE: 'cluster' }, /Check REDIS_MODE/],
    [{ REDIS_URL: server.url, REDIS_MODE: 'sentinel' }, /Check REDIS_MODE/],
    [{ REDIS_URL: sentinel.url, REDIS_MODE: 'sentinel', REDIS_SENTINEL_NAME: 'other' }, /Set REDIS_SENTINEL_NAME/],
    [{ REDIS_URL: server.url, QUOTA_REDIS_URL: `redis://a:hunter2@${address}` }, /QUOTA_REDIS_URL.*WRONGPASS/],
  ];
  for (const [env, message] of cases) {
    const error = await t.throwsAsync(startOn(t, { env }), { message });
    t.notRegex(error.message, /hunter2|p(@|%40)ss|\n\s+at /);
  }

  await server.command('SET', 'format', 2);
  await t.throwsAsync(startOn(t, { env: { REDIS_URL: server.url } }), { message: /format 2.*Upgrade Shorthop/ });
});

test('a start waits for a Redis that is starting too, and takes a password as it was pasted', async (t) => {
  const server = await owned(t, startRedisServer('--requirepass', PASSWORD));
  await server.stop();
  const [app] = await Promise.all([
    startOn(t, { env: { REDIS_URL: `redis://:${PASSWORD}@127.0.0.1:${server.port}` } }),
    sleep(1500).then(() => server.start()),
  ]);
  t.truthy(await app.create());
});

test('quotas go to the next database, or the same where there is none, or to QUOTA_REDIS_URL', async (t) => {
  const [server, other] = [await owned(t, startRedisServer('--databases', 3)), await owned(t, startRedisServer())];
  for (const [env, where] of [
    [{ REDIS_URL: `${server.url}/1` }, `${server.url}/2`],
    [{ REDIS_URL: `${server.url}/2` }, `${server.url}/2`],
    [{ REDIS_URL: server.url, QUOTA_REDIS_URL: other.url }, other.url],
  ]) {
    const app = await startOn(t, { env }, { QUOTA_CREATE: '' });
    await app.create();
    await app.stop();
    t.is((await command(where, 'KEYS', 'q:*')).length, 1);
    await server.command('FLUSHALL');
  }
});
