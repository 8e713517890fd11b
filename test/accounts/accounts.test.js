import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { countsOf, holdBody, outcome } from '../support/http.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';
import { everWritten } from '../support/stores.js';

const app = await startShorthop({ ...ADMIN, QUOTA_LOGIN: '3/15m' });
const other = await app.another({ REGISTRATION: 'open' });
const admin = await app.admin();
const works = async (token) => (await other.get('/account', { token })).status === 200;
const logIn = (email, password, more) => app.post('/account/login', { body: { email, password }, ...more });
const newKey = async (token) => (await app.post('/account/keys', { body: { name: 'ci' }, token })).json;

test('registration is closed unless opened, and an address has one account in any case', async (t) => {
  const register = (on, email, password = PASSWORD) => on.post('/account/register', { body: { email, password } });
  t.is(outcome(await register(app, 'ada@example.com')), '403 ERR_FORBIDDEN');
  t.deepEqual(
    countsOf(
      (await Promise.all([register(other, 'ada@example.com'), register(other, ' Ada@Example.com')])).map(outcome),
    ),
    { 201: 1, '409 ERR_EMAIL_TAKEN': 1 },
  );
  t.like((await logIn('ADA@example.com', PASSWORD)).json.user, {
    email: 'ada@example.com',
    role: 'user',
    origin: 'self',
  });
  t.is((await register(other, 'not an address')).json.field, 'email');
  t.is((await register(other, 'bo@example.com', 'short')).json.field, 'password');
});

test('signing out ends that session everywhere, and no other', async (t) => {
  const { email, token } = await app.newUser();
  const second = await app.signIn(email);
  t.true(await works(token));
  t.is((await app.post('/account/logout', { token })).status, 204);
  t.deepEqual([await works(token), await works(second)], [false, true]);
});

test('a bad credential is 401, never anonymous', async (t) => {
  const [head, claims] = admin.split('.');
  const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${claims}.`;
  for (const authorization of [
    'Bearer x',
    'Basic eDp5',
    'Bearer',
    'Bearer shk_x',
    'Bearer shm_x',
    `Bearer ${unsigned}`,
    `Bearer ${head}.${claims}.AAAA`,
  ]) {
    t.is(
      outcome(await app.post('', { body: { url: 'example.com' }, headers: { authorization } })),
      '401 ERR_UNAUTHORIZED',
      authorization,
    );
  }
});

test('an API key is shown once, stored hashed, shows its last use and can be revoked', async (t) => {
  const { token } = await app.newUser();
  const { id, key } = await newKey(token);
  const listed = async () => (await app.get('/account/keys', { token })).json.items;
  t.like((await listed())[0], { id, name: 'ci', last_used_at: null, key: undefined });
  t.true(await works(key));
  t.truthy((await listed())[0].last_used_at);
  t.is((await app.delete(`/account/keys/${id}`, { token })).status, 204);
  t.deepEqual([await works(key), await listed()], [false, []]);
  for (const secret of [key, PASSWORD]) t.false(everWritten(app.redis).includes(secret));
});

test('a new password ends every session', async (t) => {
  const { email, token } = await app.newUser();
  const change = (current_password) =>
    app.post('/account/password', { body: { current_password, new_password: 'another password' }, token });
  t.is(outcome(await change('wrong')), '403 ERR_FORBIDDEN');
  const renewed = (await change(PASSWORD)).json.token;
  t.deepEqual([await works(token), await works(renewed)], [false, true]);
  t.deepEqual([(await logIn(email, PASSWORD)).status, (await logIn(email, 'another password')).status], [401, 200]);
});

test('disabling a user stops their sessions, keys and sign-in at once, and leaves their links', async (t) => {
  const { id, email, token } = await app.newUser();
  const [{ key }, { code }] = [await newKey(token), await app.create({}, token)];
  const setDisabled = (disabled) => app.patch(`/admin/users/${id}`, { body: { disabled }, token: admin });
  await setDisabled(true);
  t.deepEqual(
    [await works(token), await works(key), (await logIn(email, PASSWORD)).status, (await app.visit(code)).status],
    [false, false, 401, 302],
  );
  await setDisabled(false);
  t.deepEqual([await works(token), await works(key)], [false, true]);
});

test('deleting an account needs its password, and deletes its links', async (t) => {
  const { token } = await app.newUser();
  const { code } = await app.create({}, token);
  t.is(outcome(await app.delete('/account', { token })), '403 ERR_FORBIDDEN');
  t.is((await app.delete('/account', { body: { password: PASSWORD }, token })).status, 204);
  t.false(await works(token));
  await until(async () => (await app.visit(code)).status === 410);
});

test('wrong passwords meet 429, alike for addresses that exist and that do not', async (t) => {
  const { email } = await app.newUser();
  const flood = async (target) => {
    const replies = await Promise.all(times(12, () => logIn(target, 'wrong', { from: '203.0.113.1' })));
    return countsOf(replies.map((reply) => (reply.status === 401 ? reply.json.detail : outcome(reply))));
  };
  const known = await flood(email);
  t.is(known['429 ERR_RATE_LIMIT'], 9);
  t.deepEqual(await flood('nobody@example.com'), known);
  t.is((await logIn(email, PASSWORD, { from: '203.0.113.2' })).status, 200);
});

test("a cookie session is HttpOnly and of no use to another site's page", async (t) => {
  const body = { email: ADMIN.ADMIN_EMAIL, password: PASSWORD, cookie: true };
  const { headers, json } = await app.post('/account/login', { body });
  t.is(json.token, undefined);
  t.regex(headers['set-cookie'][0], /HttpOnly; SameSite=Lax/);
  const cookie = headers['set-cookie'][0].split(';')[0];
  const create = (more) => app.post('', { body: { url: 'example.com' }, headers: { cookie, ...more } });
  t.is(
    (await create({ origin: `http://localhost:${app.port}`, 'sec-fetch-site': 'same-origin' })).json.owner,
    json.user.id,
  );
  for (const more of [{ origin: 'https://evil.example' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }])
    t.is(outcome(await create(more)), '403 ERR_FORBIDDEN');
  t.is((await app.post('/account/login', { body, headers: { origin: 'https://evil.example' } })).status, 403);
});

test('users are listed by address, in pages', async (t) => {
  const emails = ['list-a@example.com', 'list-a@example.com.au', 'list-b@example.com'];
  for (const email of emails) await app.post('/admin/users', { body: { email, password: PASSWORD }, token: admin });
  const page = async (cursor = '') =>
    (await app.get(`/admin/users?q=list-&limit=1&cursor=${cursor}`, { token: admin })).json;
  const first = await page();
  const second = await page(first.next_cursor);
  const third = await page(second.next_cursor);
  t.deepEqual(
    [first, second, third].map(({ items }) => items[0].email),
    emails,
  );
  t.is(third.next_cursor, null);
});

test('the first admin comes from a one-time link, and the last cannot be removed', async (t) => {
  const fresh = await startShorthop({}, t);
  const [, token] = await until(() => /\/app\/setup#(\S+)/.exec(fresh.child.output));
  const setUp = (email, given = token) =>
    fresh.post('/account/setup', { body: { email, password: PASSWORD, token: given } });
  t.is(outcome(await setUp('a@example.com', 'guess')), '403 ERR_FORBIDDEN');
  const replies = await Promise.all([setUp('a@example.com'), setUp('b@example.com')]);
  t.deepEqual(countsOf(replies.map(outcome)), { 201: 1, '409 ERR_CONFLICT': 1 });

  const { token: first, user } = replies.find(({ status }) => status === 201).json;
  const attempts = [
    fresh.patch(`/admin/users/${user.id}`, { body: { role: 'user' }, token: first }),
    fresh.patch(`/admin/users/${user.id}`, { body: { disabled: true }, token: first }),
    fresh.delete(`/admin/users/${user.id}`, { token: first }),
    fresh.delete('/account', { body: { password: PASSWORD }, token: first }),
  ];
  t.deepEqual(countsOf((await Promise.all(attempts)).map(outcome)), { '409 ERR_LAST_ADMIN': 4 });
  const later = await fresh.another(ADMIN);
  t.is((await later.post('/account/login', { body: { email: ADMIN.ADMIN_EMAIL, password: PASSWORD } })).status, 401);
});

test('a request whose body was held back does not outlive its credential', async (t) => {
  const { id, token } = await app.newUser('admin');
  const made = JSON.stringify({ email: 'late@example.com', password: PASSWORD, role: 'admin' });
  const held = [
    holdBody(app.port, '/api/v1/admin/users', made, { token }),
    holdBody(app.port, '/api/v1/import', 'https://example.com/late', { token }),
  ];
  await sleep(500);
  await app.delete(`/admin/users/${id}`, { token: admin });
  t.deepEqual(await Promise.all(held.map(async (release) => (await release()).statusCode)), [401, 401]);
});
