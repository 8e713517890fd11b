// Stores one of everything through a running Shorthop, and saves the keys with the answers that they give. Run it once
// for each new format, with `npm test`'s set-up done: a sample of a released format is never made again.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunks } from '../dist/platform/batch.js';
import { FORMAT_VERSION } from '../dist/platform/redis/format-version.js';
import { answerTo, SAMPLE_SETTINGS } from '../test/format/requests.js';
import { PASSWORD, startShorthop } from '../test/support/shorthop.js';
import { storesOf } from '../test/support/stores.js';

const FAR = '2090-01-01T00:00:00Z';
const app = await startShorthop({ ...SAMPLE_SETTINGS, MAX_ANONYMOUS_EXPIRY_HOURS: '876000' });
const stores = await storesOf({ teardown() {} }, app.env);
const post = async (path, body, token) => (await app.post(path, { body, token })).json;
const keyFor = async (token) => (await post('/account/keys', { name: 'sample' }, token)).key;

const admin = await keyFor(await app.admin());
await post('/admin/users', { email: 'user@example.com', password: PASSWORD }, admin);
const user = await keyFor(await app.signIn('user@example.com'));
await post('/admin/domains', { host: 'go.example', root_url: 'example.com/root' }, admin);
await post('/admin/blocklist', { domain: 'bad.example' }, admin);

const anonymous = await app.create({ expire_at: FAR });
const links = {
  full: {
    title: 'Größe "XL"',
    tags: ['print'],
    public_stats: true,
    redirect_status: 308,
    forward_query: true,
    expire_at: FAR,
    rules: [{ language: 'de', url: 'example.com/de' }],
  },
  locked: { password: PASSWORD, max_clicks: 5 },
  spent: { max_clicks: 1, expired_url: 'example.com/over' },
  later: { start_at: FAR },
  away: { domain: 'go.example', url: 'example.com/away' },
  blocked: { url: 'example.com/condemned' },
  deleted: {},
  again: { url: 'example.com/again' },
};
for (const [custom_short, body] of Object.entries(links)) await app.create({ custom_short, ...body }, user);
await post(
  '/import',
  'url,code,clicks\nexample.com/upper,Twin,7\nexample.com/lower,twin,0\nexample.com/odd,a/b},0',
  user,
);
await post('/admin/links/blocked/block', undefined, admin);
await post('/links/full/reports', { reason: 'spam' });
// Dated ahead, or it would be purged a month after the sample is made.
await stores.linkStore.update(await stores.linkStore.find('', 'deleted'), (link) => ({
  ...link,
  deletedAt: Date.parse(FAR),
}));

// Some clicks are folded into their day, and some are still in the journal.
const visitor = { from: '141.20.5.5', headers: { referer: 'https://news.example/' } };
for (const code of ['full', 'full?qr', 'spent', anonymous.code]) await app.visit(code, visitor);
await app.send('HEAD', '/full');
await sleep(2500);
await stores.stats.tidy([await stores.linkStore.find('', 'full')], Date.now());
await app.visit('full');
await sleep(2500);

const [redis] = app.redis.masters;
const READERS = {
  string: async (key) => ['SET', key, await redis.command('GET', key)],
  hash: async (key) => ['HSET', key, ...(await redis.command('HGETALL', key))],
  set: async (key) => ['SADD', key, ...(await redis.command('SMEMBERS', key))],
  zset: async (key) => [
    'ZADD',
    key,
    ...chunks(await redis.command('ZRANGE', key, 0, -1, 'WITHSCORES'), 2).flatMap((pair) => pair.reverse()),
  ],
};
const commands = [];
for (const key of (await redis.command('KEYS', '*')).sort()) {
  if (/^(job|salt):|:writer:/.test(key)) continue;
  const type = await redis.command('TYPE', key);
  if (type !== 'stream') commands.push(await READERS[type](key));
  else
    for (const [id, fields] of await redis.command('XRANGE', key, '-', '+'))
      commands.push(['XADD', key, id, ...fields]);
  const purgeAt = await redis.command('PEXPIRETIME', key);
  if (purgeAt > 0) commands.push(['PEXPIREAT', key, purgeAt]);
}

const today = new Date().toISOString().slice(0, 10);
const stats = (code) => `/links/${code}/stats?from=${today}&to=${today}`;
const asked = (token, ...paths) => paths.map((path) => ({ path: `/api/v1${path}`, token }));
const requests = [
  ...asked(
    admin,
    '/admin/links',
    '/admin/links?status=deleted',
    '/admin/users',
    '/admin/reports',
    '/admin/audit',
    '/admin/blocklist',
    '/admin/domains',
  ),
  ...asked(user, '/links?tag=print', '/links?domain=go.example', '/account/keys', stats('full'), stats('Twin')),
  ...asked(anonymous.manage_token, stats(anonymous.code)),
  ...['full?a=1', 'Twin', 'twin', 'a/b%7D', 'spent', 'later', 'blocked', 'deleted', anonymous.code].map((code) => ({
    path: `/${code}`,
  })),
  { path: '/full', headers: { 'accept-language': 'de' } },
  { path: '/locked', headers: { 'x-link-password': PASSWORD } },
  ...['/', '/away'].map((path) => ({ path, headers: { host: 'go.example' } })),
  ...['example.com/again', 'example.com/condemned', 'bad.example'].map((url) => ({
    method: 'POST',
    path: '/api/v1',
    body: { url, reuse: true },
    token: user,
  })),
  { method: 'POST', path: '/api/v1/links/full/reports', body: { reason: 'spam' } },
];
const exchanges = [];
for (const request of requests) exchanges.push({ request, answer: await answerTo(app, request) });

const rows = (items) => items.map((item) => JSON.stringify(item)).join(',\n');
const file = new URL(`../test/format/v${FORMAT_VERSION}.json`, import.meta.url);
writeFileSync(file, `{"commands": [\n${rows(commands)}\n], "exchanges": [\n${rows(exchanges)}\n]}\n`, { flag: 'wx' });
process.exit();
