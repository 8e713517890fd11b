import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { times } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { everWritten } from '../support/stores.js';

const HOUR = 3_600_000;
const url = 'https://example.com/page';
const app = await startShorthop(ADMIN);
const other = await app.another();
const attempt = async (body, more) => outcome(await app.post('', { body: { url, ...body }, ...more }));
const lifeOf = (link) => Date.parse(link.expire_at) - Date.parse(link.created_at);

test('a create gives the link, and a visit redirects uncached', async (t) => {
  const link = await app.create({ custom_short: 'guide', expiry: 50 });
  const host = `localhost:${app.port}`;
  t.like(link, {
    url,
    code: 'guide',
    custom_short: `${host}/guide`,
    short_url: `http://${host}/guide`,
    expiry: 50,
    status: 'active',
    rate_limit: null,
    rate_limit_reset: null,
  });
  t.is(lifeOf(link), 50 * HOUR);
  for (const method of ['GET', 'HEAD']) {
    const { status, headers } = await other.send(method, '/guide?ignored=1');
    t.deepEqual(
      [status, headers.location, headers['cache-control'], headers['referrer-policy']],
      [302, url, 'no-store', undefined],
    );
  }
});

test('a generated code is 7 characters, new each time, and answers only as written', async (t) => {
  const codes = await Promise.all(times(10, async () => (await app.create({ custom_short: '' })).code));
  t.is(new Set(codes).size, 10);
  for (const code of codes) t.regex(code, /^[A-Za-z\d]{7}$/);
  const mixed = codes.find((code) => code !== code.toLowerCase());
  t.is((await app.visit(mixed.toLowerCase())).status, 404);
  t.is(await attempt({ custom_short: mixed.toLowerCase() }), '409 ERR_ALIAS_TAKEN');
});

test('an alias is kept as typed, answers in any case, and holds all its cases', async (t) => {
  for (const [alias, variant] of [
    ['Spring.Sale_2', 'SPRING.sale_2'],
    ['Straße', 'STRASSE'],
    ['οδός', 'ΟΔΌΣ'],
    ['हिन्दी', 'हिन्दी'],
    ['caf\u00e9', 'CAFE\u0301'],
  ]) {
    t.is((await app.create({ custom_short: alias })).code, alias);
    t.is((await app.visit(encodeURIComponent(variant))).status, 302, alias);
    t.is(await attempt({ custom_short: variant }), '409 ERR_ALIAS_TAKEN');
  }
});

test('letters that differ by more than case make different aliases', async (t) => {
  for (const alias of ['sık', 'sik']) t.is(await attempt({ custom_short: alias }), '201');
});

test('a dotted capital İ is a case of i', async (t) => {
  await app.create({ url, custom_short: 'İzmir' });
  for (const typed of ['izmir', 'İZMİR', 'izmir？']) t.is((await app.visit(encodeURI(typed))).location, url);
});

test('bad and reserved aliases are refused', async (t) => {
  for (const alias of ['a b', ' a', 'a/b', '.a', 'a.', 'a+', 'a{b}', '😀', 'a\u034f', 'a'.repeat(65), 5])
    t.is(await attempt({ custom_short: alias }), '400 ERR_INVALID_ALIAS', `${alias}`);
  for (const alias of ['api', 'APP', 'Health', 'healthz', 'metrics', 'favicon.ico', 'Robots.TXT'])
    t.is(await attempt({ custom_short: alias }), '422 ERR_ALIAS_RESERVED');
  for (const alias of ['apix', 'apple', 'healthy', '__proto__'])
    t.is((await app.visit((await app.create({ custom_short: alias })).code)).status, 302);
});

test('50 parallel claims of one alias over two instances have one winner', async (t) => {
  const replies = await Promise.all(
    times(50, (n) =>
      [app, other][n % 2].post('', { body: { url: `${url}/${n}`, custom_short: n % 3 ? 'prize' : 'Prize' } }),
    ),
  );
  t.deepEqual(countsOf(replies.map(outcome)), { 201: 1, '409 ERR_ALIAS_TAKEN': 49 });
  t.is((await app.visit('prize')).location, replies.find(({ status }) => status === 201).json.url);
});

test('expiry follows the caller and the fields', async (t) => {
  const token = await app.admin();
  t.is(lifeOf(await app.create({})), 24 * HOUR);
  t.is(lifeOf(await app.create({ expiry: 0 })), 24 * HOUR);
  t.is(lifeOf(await app.create({ expiry: 0.25 })), HOUR / 4);
  t.is(lifeOf(await app.create({ expiry: 8760 })), 8760 * HOUR);
  for (const body of [{}, { expiry: 0 }, { expiry: null }])
    t.like(await app.create(body, token), { expire_at: null, expiry: null, manage_token: undefined });
  t.is((await app.create({ expire_at: '2999-01-01t05:30:00.123+05:30' }, token)).expire_at, '2999-01-01T00:00:00.123Z');

  const future = new Date(Date.now() + HOUR).toISOString();
  const refused = [
    { expiry: -1 },
    { expiry: '5' },
    { expiry: null },
    { expiry: 8761 },
    { expiry: 1, expire_at: future },
    { expire_at: '2020-01-01T00:00:00Z' },
    { expire_at: future.slice(0, -1) },
    { expire_at: '2999-02-30T00:00:00Z' },
  ];
  for (const body of refused) t.is(await attempt(body), '400 ERR_INVALID_EXPIRY', JSON.stringify(body));
  t.is(await attempt({ expiry: 1e300 }, { token }), '400 ERR_INVALID_EXPIRY');
});

test('a manage token reads and deletes its own link only, and is stored hashed', async (t) => {
  const [{ code, manage_token: token }, stranger] = [await app.create({}), await app.create({})];
  t.like((await other.get(`/links/${code}`, { token })).json, { code, url, manage_token: undefined });
  t.is(outcome(await app.get(`/links/${stranger.code}`, { token })), '404 ERR_NOT_FOUND');
  t.is(outcome(await app.get(`/links/${code}`, { token: token.replace(/_./, '_!') })), '401 ERR_UNAUTHORIZED');
  t.is((await app.delete(`/links/${code}`, { token })).status, 204);
  t.is(outcome(await other.visit(code)), '410 ERR_URL_GONE');
  t.is((await app.get(`/links/${code}`, { token })).json.status, 'deleted');
  t.false(everWritten(app.redis).includes(token));
});

test('an anonymous alias is free once it expires, and its next holder inherits nothing', async (t) => {
  const first = await app.create({ custom_short: 'brief', expire_at: new Date(Date.now() + 5000).toISOString() });
  await app.visit('brief');
  await app.post('/links/brief/reports', { body: { reason: 'spam' } });
  await app.stats(first, undefined, (stats) => stats.total_clicks === 1);
  await sleep(Date.parse(first.expire_at) - Date.now() + 5);
  t.is(outcome(await app.visit('brief')), '410 ERR_URL_EXPIRED');
  t.like((await app.get('/links/brief', { token: first.manage_token })).json, { status: 'expired', clicks: 1 });

  const second = await app.create({ custom_short: 'Brief', url: `${url}/2` });
  t.is((await app.visit('brief', { headers: { 'user-agent': 'curl/8' } })).location, `${url}/2`);
  t.is((await app.stats(second)).total_clicks, 0);
  t.is((await app.get('/links/brief', { token: first.manage_token })).status, 401);
  t.is((await app.post('/links/brief/reports', { body: { reason: 'spam' } })).status, 201);
});

test("an account's deleted link keeps its alias", async (t) => {
  const token = await app.admin();
  await app.create({ custom_short: 'held' }, token);
  await app.delete('/links/held', { token });
  t.is(await attempt({ custom_short: 'held' }), '409 ERR_ALIAS_TAKEN');
  const refusalFor = async (as) => (await app.post('', { body: { url, custom_short: 'held' }, token: as })).json.detail;
  t.regex(await refusalFor(token), /restore/);
  t.notRegex(await refusalFor(undefined), /restore/);
});

test('some fields need an account', async (t) => {
  for (const body of [{ reuse: true }, { expired_url: url }, { rules: [{ url }] }, { domain: 'go.example' }])
    t.is(await attempt(body), '401 ERR_UNAUTHORIZED');
});

test('without BASE_URL, a public host name is refused, naming the setting', async (t) => {
  const { code } = await app.create({});
  for (const reply of [
    await app.post('', { body: { url }, headers: { host: 'hop.example.net' } }),
    await app.get(`/links/${code}/qr`, { headers: { host: 'hop.example.net' } }),
  ]) {
    t.is(outcome(reply), '400 ERR_BASE_URL_UNSET');
    t.regex(reply.json.detail, /BASE_URL/);
  }
  t.is(await attempt({}, { headers: { host: '[::1]:3000' } }), '201');
});

test('reuse gives the same link only where it would serve the same way', async (t) => {
  const [{ token }, admin] = [await app.newUser(), await app.admin()];
  const body = { url: `${url}/again`, reuse: true };
  await app.create({ url: body.url, max_clicks: 1 }, token);
  await app.create(body, admin);
  const first = await app.create(body, token);
  t.like(await other.post('', { body, token }), { status: 200, json: { code: first.code } });
  t.not((await app.create({ ...body, password: 'secret' }, token)).code, first.code);
  const brief = { url: `${url}/brief`, reuse: true, expiry: 1 };
  await app.create(brief, token);
  t.deepEqual(
    [
      await attempt(brief, { token }),
      await attempt({ ...brief, expiry: 99 }, { token }),
      await attempt({ ...brief, expiry: null }, { token }),
    ],
    ['200', '201', '201'],
  );
  await app.patch(`/links/${first.code}`, { body: { url: `${url}/moved` }, token });
  t.not((await app.create(body, token)).code, first.code);
  t.is((await app.post('', { body: { ...body, url: `${url}/moved` }, token })).json.code, first.code);
});

test('a retry with an Idempotency-Key gives the first result and spends no quota', async (t) => {
  const limited = await app.another({ QUOTA_CREATE: '2/30m' });
  const request = { body: { url }, headers: { 'idempotency-key': 'd6f1c0de' }, from: '203.0.113.77' };
  const replies = await Promise.all(times(8, () => limited.post('', request)));
  for (const reply of [...replies, await limited.post('', request)])
    t.deepEqual([reply.status, reply.json], [201, { ...replies[0].json, rate_limit: 1 }]);
  t.is(outcome(await limited.post('', { ...request, body: { url: `${url}/other` } })), '422 ERR_IDEMPOTENCY_MISMATCH');
  t.not((await limited.post('', { ...request, from: '203.0.113.78' })).json.code, replies[0].json.code);
  t.false(everWritten(app.redis).includes(replies[0].json.manage_token));
});

test('anonymous links can be turned off', async (t) => {
  const closed = await app.another({ ALLOW_ANONYMOUS: 'false' });
  t.is(outcome(await closed.post('', { body: { url } })), '401 ERR_UNAUTHORIZED');
  t.truthy(await closed.create({}, await app.admin()));
});
