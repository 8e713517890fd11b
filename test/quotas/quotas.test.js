import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';

const body = { url: 'https://example.com/' };
const app = await startShorthop({
  ...ADMIN,
  QUOTA_CREATE: '',
  QUOTA_REDIRECT: '3/1m',
  QUOTA_ACCOUNT_CREATE: '2/24h',
  REGISTRATION: 'open',
  TRUSTED_PROXIES: '127.0.0.1, 10.0.0.0/8, fd00::/8',
});
const usageOf = ({ headers }) => `${headers['x-ratelimit-remaining']}/${headers['x-ratelimit-limit']}`;
const secondsToReset = ({ headers }) => headers['x-ratelimit-reset'] - Date.now() / 1000;

test('50 parallel creates from one client over two instances give exactly 10 links', async (t) => {
  const other = await app.another();
  const replies = await Promise.all(times(50, (n) => [app, other][n % 2].post('', { body, from: '203.0.113.1' })));
  t.deepEqual(countsOf(replies.map(outcome)), { 201: 10, '429 ERR_RATE_LIMIT': 40 });
  t.deepEqual(replies.flatMap(({ json }) => json.rate_limit ?? []).sort(), times(10));

  const refused = replies.find(({ status }) => status === 429);
  t.is(usageOf(refused), '0/10');
  for (const seconds of [secondsToReset(refused), Number(refused.headers['retry-after'])])
    t.true(seconds > 1700 && seconds <= 1801);
});

test('a refused create spends nothing and still shows the quota', async (t) => {
  const from = '203.0.113.2';
  t.like((await app.post('', { body: { ...body, custom_short: 'once' }, from })).json, {
    rate_limit: 9,
    rate_limit_reset: 30,
  });
  for (const refused of [{ ...body, custom_short: 'once' }, { url: 'ftp://x' }, { odd: 1 }, 'text'])
    t.is(usageOf(await app.post('', { body: refused, from })), '9/10');
  t.like((await app.get('/instance', { from })).json.create_quota, { limit: 10, remaining: 9 });
});

test('the client is the first address from the right that no trusted proxy has', async (t) => {
  const spend = async (from) => usageOf(await app.post('', { body, from }));
  const same = [
    '198.51.100.7',
    '1.1.1.1, 198.51.100.7',
    '2.2.2.2,198.51.100.7, 10.1.1.1, fd00::1',
    '::ffff:198.51.100.7',
    '198.51.100.7:4711',
    'junk, 198.51.100.7',
  ];
  for (const [at, from] of same.entries()) t.is(await spend(from), `${9 - at}/10`, from);
  t.is(await spend('198.51.100.7, 198.51.100.8'), '9/10');
  t.is(await spend('198.51.100.7, junk, 10.9.9.9'), '9/10');
});

test('an IPv6 client is its /56', async (t) => {
  const spend = async (from) => usageOf(await app.post('', { body, from }));
  t.deepEqual(
    [await spend('2001:db8:0:100::1'), await spend('[2001:DB8:0:1ff:1:2:3:4]:80'), await spend('2001:db8:0:200::1')],
    ['9/10', '8/10', '9/10'],
  );
});

test('an undeclared proxy cannot forge a client, is not throttled on visits, and is named in the log', async (t) => {
  const plain = await startShorthop({ TRUSTED_PROXIES: '', QUOTA_CREATE: '', QUOTA_REDIRECT: '1/1m' }, t);
  const first = await plain.post('', { body, from: '198.51.100.1' });
  t.deepEqual([usageOf(first), usageOf(await plain.post('', { body, from: '198.51.100.2' }))], ['9/10', '8/10']);
  t.deepEqual(countsOf(await Promise.all(times(5, async () => outcome(await plain.visit(first.json.code))))), {
    302: 5,
  });
  await until(() => plain.child.output.includes('TRUSTED_PROXIES'));
  t.is(plain.child.output.match(/TRUSTED_PROXIES/g).length, 1);
});

test('visits are limited for each client, misses too', async (t) => {
  const { code } = await app.create({}, await app.admin());
  const from = '203.0.113.3';
  const replies = [
    await app.visit(code, { from }),
    await app.visit('missing', { from }),
    await app.visit(`${code}.`, { from }),
    await app.visit(code, { from }),
  ];
  t.deepEqual(
    replies.map((reply) => `${reply.status} ${usageOf(reply)}`),
    ['302 2/3', '404 1/3', '302 0/3', '429 0/3'],
  );
  t.true(Number(replies[3].headers['retry-after']) > 30);
  t.is((await app.visit(code, { from: '203.0.113.4' })).status, 302);
});

test('API requests draw on a bucket for the client, or for the account', async (t) => {
  const limited = await app.another({ QUOTA_API: '3/1h', QUOTA_ACCOUNT: '2/6s' });
  const from = '203.0.113.5';
  const replies = [
    await limited.get('/instance', { from }),
    await limited.get('/links', { from, token: 'bad' }),
    await limited.get('/links/x/qr', { from }),
    await limited.get('/instance', { from }),
  ];
  t.deepEqual(
    replies.map((reply) => `${reply.status} ${usageOf(reply)}`),
    ['200 2/3', '401 1/3', '404 0/3', '429 0/3'],
  );
  t.true(Math.abs(replies[3].headers['retry-after'] - 1200) < 30);

  const { token } = await app.newUser();
  const asAccount = async () => (await limited.get('/account', { from, token })).status;
  t.deepEqual(countsOf(await Promise.all(times(3, asAccount))), { 200: 2, 429: 1 });
  await until(async () => (await asAccount()) === 200);
});

test('only a self-registered account has a quota of links', async (t) => {
  const { token } = (
    await app.post('/account/register', { body: { email: 'new@example.com', password: PASSWORD }, from: '203.0.113.6' })
  ).json;
  t.deepEqual(countsOf(await Promise.all(times(3, async () => outcome(await app.post('', { body, token }))))), {
    201: 2,
    '429 ERR_RATE_LIMIT': 1,
  });
  t.is((await app.create({}, await app.admin())).rate_limit, null);
});
