import test from 'ava';
import { outcome } from '../support/http.js';
import { times } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';

const app = await startShorthop({ ...ADMIN, REGISTRATION: 'open', QUOTA_ACCOUNT_CREATE: '2/1h' });
const [{ token }, other] = [await app.newUser(), await app.newUser()];
const url = 'https://example.org/';
const bulk = async (path, body, as = token) => (await app.post(`/bulk${path}`, { body, token: as })).json.items;
const codesIn = (items) => items.map((item) => item.code);

test('each item gets its own result, in order', async (t) => {
  const links = [
    { url, custom_short: 'first' },
    { url: 'ftp://example.org/' },
    { url, custom_short: 'FIRST' },
    { url, colour: 'red' },
    null,
    { url, custom_short: 'locked', password: 'secret' },
  ];
  const items = await bulk('', { links });
  t.deepEqual(codesIn(items), [
    'first',
    'ERR_INVALID_URL',
    'ERR_ALIAS_TAKEN',
    'ERR_UNKNOWN_FIELDS',
    'ERR_INVALID_BODY',
    'locked',
  ]);
  t.deepEqual([(await app.visit('first')).location, (await app.visit('locked')).status], [url, 401]);
});

test('1,000 go at once, and 1,001 are refused', async (t) => {
  const links = times(1001, (at) => ({ url: `${url}${at}` }));
  t.is(outcome(await app.post('/bulk', { body: { links }, token })), '400 ERR_INVALID_BODY');
  const items = await bulk('', { links: links.slice(1) });
  t.is(new Set(codesIn(items)).size, 1000);
  t.is((await app.visit(items[999].code)).location, `${url}1000`);
});

test('reuse finds a link made earlier in the same request', async (t) => {
  const [first, second] = await bulk('', { links: times(2, () => ({ url: `${url}reused`, reuse: true })) });
  t.is(first.code, second.code);
});

test('the quota goes to the first items that succeed', async (t) => {
  await app.create({ custom_short: 'held' });
  const user = (await app.post('/account/register', { body: { email: 'new@example.com', password: PASSWORD } })).json;
  const links = ['held', 'q1', 'q2', 'q3'].map((custom_short) => ({ url, custom_short }));
  const reply = await app.post('/bulk', { body: { links }, token: user.token });
  t.deepEqual(codesIn(reply.json.items), ['ERR_ALIAS_TAKEN', 'q1', 'q2', 'ERR_RATE_LIMIT']);
  t.is(reply.headers['x-ratelimit-remaining'], '0');
});

test("delete and restore reach other domains, and not other people's links", async (t) => {
  await app.post('/admin/domains', { body: { host: 'go.example' }, token: await app.admin() });
  await bulk('', {
    links: [
      { url, custom_short: 'd1' },
      { url, custom_short: 'd2', domain: 'go.example' },
    ],
  });
  await app.create({ custom_short: 'd3' }, other.token);
  const links = ['d1', { code: 'd2', domain: 'go.example' }, 'd3'];
  const statusesAfter = async (path) => (await bulk(path, { links })).map((item) => item.status);

  t.deepEqual(await statusesAfter('/delete'), ['deleted', 'deleted', 404]);
  t.deepEqual([(await app.visit('d1')).status, (await app.visit('d3')).status], [410, 302]);
  t.deepEqual(await statusesAfter('/refresh'), ['active', 'active', 404]);
});

test('tags are added and removed, up to the limit and not on a blocked link', async (t) => {
  await app.create({ custom_short: 't1', tags: ['old', 'kept'] }, token);
  await app.create({ custom_short: 't2', tags: times(20, String) }, token);
  await app.create({ custom_short: 't3', url: `${url}blocked` }, token);
  await app.post('/admin/links/t3/block', { token: await app.admin() });

  const items = await bulk('/tag', { links: ['t1', 't2', 't3'], add: ['new'], remove: ['old'] });
  t.deepEqual(codesIn(items), ['t1', 'ERR_INVALID_BODY', 'ERR_FORBIDDEN']);
  t.deepEqual(items[0].tags, ['kept', 'new']);
  t.deepEqual(codesIn((await app.get('/links?tag=new', { token })).json.items), ['t1']);
});

test('a code that is held, or asked for twice, costs no other item of its batch', async (t) => {
  const named = (...codes) => ({ links: codes.map((custom_short, at) => ({ url: `${url}${at}`, custom_short })) });
  t.deepEqual(codesIn(await bulk('', named('twice', 'once', 'twice'))), ['twice', 'once', 'ERR_ALIAS_TAKEN']);
  t.deepEqual(codesIn(await bulk('', named('once', 'after'))), ['ERR_ALIAS_TAKEN', 'after']);
  for (const [code, at] of Object.entries({ twice: 0, once: 1, after: 1 }))
    t.is((await app.visit(code)).location, `${url}${at}`);
});

test('requests at once keep their own order, with refusals in every wave', async (t) => {
  const urlsOf = (request) => times(400, (at) => (at % 7 ? `${url}${request}/${at}` : undefined));
  const replies = await Promise.all(times(6, (n) => bulk('', { links: urlsOf(n).map((given) => ({ url: given })) })));
  t.deepEqual(
    replies.map((items) => items.map((item) => item.url)),
    times(6, urlsOf),
  );
});

test('a retry with an Idempotency-Key gives the first links again', async (t) => {
  const user = await app.newUser();
  const links = [
    { url },
    { url },
    { url, custom_short: 'retried' },
    { url, custom_short: 'retried' },
    { url: 'ftp://example.org/' },
  ];
  const request = { body: { links }, token: user.token, headers: { 'idempotency-key': 'retried' } };
  const first = (await app.post('/bulk', request)).json.items;
  t.deepEqual(codesIn(first).slice(2), ['retried', 'ERR_ALIAS_TAKEN', 'ERR_INVALID_URL']);
  t.deepEqual((await app.post('/bulk', request)).json.items, first);
  const changed = { ...request, body: { links: times(5, () => ({ url })) } };
  t.is(outcome(await app.post('/bulk', changed)), '422 ERR_IDEMPOTENCY_MISMATCH');
  t.is((await app.get('/links', { token: user.token })).json.items.length, 3);
});
