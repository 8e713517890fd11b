import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { outcome } from '../support/http.js';
import { inParallel, times } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop(ADMIN);
const other = await app.another();

async function codesOf(token, query, path = '/links') {
  const codes = [];
  let cursor = '';
  do {
    const { json } = await app.get(`${path}?${query}&cursor=${cursor}`, { token });
    codes.push(...json.items.map((link) => link.code));
    cursor = json.next_cursor;
  } while (cursor);
  return codes;
}

test('pages give every link once, newest first', async (t) => {
  const { token } = await app.newUser();
  const made = await inParallel(times(700), 1, (n) => app.create({ tags: n % 3 ? [] : ['third'] }, token));
  const newestFirst = made.map((link) => link.code).reverse();
  t.deepEqual(await codesOf(token, 'limit=37'), newestFirst);
  t.deepEqual(await codesOf(token, 'limit=1000'), newestFirst);
  t.deepEqual(
    await codesOf(token, 'limit=50&tag=third'),
    newestFirst.filter((_, at) => (699 - at) % 3 === 0),
  );
  t.is((await app.get('/links?limit=700', { token })).json.next_cursor, null);
  for (const query of ['cursor=nonsense', 'limit=0', 'status=odd'])
    t.is(outcome(await app.get(`/links?${query}`, { token })), '400 ERR_INVALID_QUERY');
});

test('search looks in code, destination and title, as text', async (t) => {
  const { token } = await app.newUser();
  const menu = await app.create({ custom_short: 'Menu-Äpfel' }, token);
  await app.create({ custom_short: 'by-url', url: 'https://example.com/地図?a=(1)' }, token);
  await app.create({ custom_short: 'by-title', title: 'The "Winter" Menu', tags: ['hidden'] }, token);
  const found = (q) => codesOf(token, `q=${encodeURIComponent(q)}`);
  t.deepEqual(await found('MENU'), ['by-title', 'Menu-Äpfel']);
  t.deepEqual(await found('äpfel'), ['Menu-Äpfel']);
  t.deepEqual(await found('地図'), ['by-url']);
  for (const pasted of [menu.short_url, menu.custom_short]) t.deepEqual(await found(pasted), ['Menu-Äpfel']);
  t.deepEqual(await found('=(1'), ['by-url']);
  t.deepEqual(await found('"winter"'), ['by-title']);
  for (const q of ['.*', 'hidden', 'title":']) t.deepEqual(await found(q), []);
});

test('links filter by status, and refresh brings them back', async (t) => {
  const { token } = await app.newUser();
  const make = async (body) => (await app.create(body, token)).code;
  const [active, expired, deleted, scheduled] = [
    await make({}),
    await make({ expiry: 1e-6 }),
    await make({ expiry: 5 }),
    await make({ start_at: '2999-01-01T00:00:00Z' }),
  ];
  const { expire_at } = (await app.get(`/links/${deleted}`, { token })).json;
  await app.delete(`/links/${deleted}`, { token });
  await sleep(10);
  t.deepEqual(await codesOf(token, ''), [scheduled, expired, active]);
  t.deepEqual(await codesOf(token, 'status=inactive'), [scheduled, deleted, expired]);
  t.deepEqual(await codesOf(token, 'status=expired'), [expired]);

  t.like((await app.post(`/links/${deleted}/refresh`, { token })).json, { status: 'active', expire_at });
  t.is((await app.post(`/links/${expired}/refresh`, { token, body: { keep_expiry: true } })).json.status, 'expired');
  t.like((await app.post(`/links/${expired}/refresh`, { token })).json, { status: 'active', expire_at: null });
  t.is(Math.round((await app.post(`/links/${expired}/refresh`, { token, body: { expiry: 3 } })).json.expiry), 3);
  t.is((await other.visit(deleted)).status, 302);
});

test('an edit or delete holds on the very next visit through another instance', async (t) => {
  const token = await app.admin();
  const { code, expire_at } = await app.create({ expiry: 9 }, token);
  for (const url of times(20, (n) => `https://example.com/v${n}`)) {
    t.like((await app.patch(`/links/${code}`, { body: { url }, token })).json, { url, expire_at });
    t.is((await other.visit(code)).location, url);
  }
  t.is((await app.patch(`/links/${code}`, { body: { expiry: null }, token })).json.expire_at, null);
  t.is(
    outcome(await app.patch(`/links/${code}`, { body: { url: 'http://10.0.0.1' }, token })),
    '422 ERR_URL_PRIVATE_IP',
  );
  t.is(outcome(await app.patch(`/links/${code}`, { body: { custom_short: 'new' }, token })), '400 ERR_UNKNOWN_FIELDS');
  await app.delete(`/links/${code}`, { token });
  t.is((await other.visit(code)).status, 410);
});

test('edits at once keep all their fields', async (t) => {
  const { token } = await app.newUser();
  const edits = [
    { title: 'T' },
    { tags: ['new'] },
    { url: 'https://example.com/new' },
    { public_stats: true },
    { max_clicks: 5 },
    { redirect_status: 308 },
  ];
  for (let round = 0; round < 10; round++) {
    const { code } = await app.create({ tags: ['old'] }, token);
    await Promise.all(edits.map((body, at) => [app, other][at % 2].patch(`/links/${code}`, { body, token })));
    t.like((await app.get(`/links/${code}`, { token })).json, Object.assign({}, ...edits));
  }
  t.is((await codesOf(token, 'tag=new')).length, 10);
  t.deepEqual(await codesOf(token, 'tag=old'), []);
});

test('an admin sees and manages every link', async (t) => {
  const [token, user] = [await app.admin(), await app.newUser()];
  const [anonymous, owned] = [await app.create({ title: 'needle' }), await app.create({ title: 'needle' }, user.token)];
  t.deepEqual(await codesOf(token, 'q=needle', '/admin/links'), [owned.code, anonymous.code]);
  t.deepEqual(await codesOf(token, `owner=${user.id}`, '/admin/links'), [owned.code]);
  t.deepEqual(await codesOf(token, 'q=needle'), []);
  t.is(Math.round((await app.patch(`/links/${anonymous.code}`, { body: { expiry: 0 }, token })).json.expiry), 24);
  t.like((await app.patch(`/links/${anonymous.code}`, { body: { title: null }, token })).json, {
    title: null,
    owner: null,
  });
});

test('search finds international hosts and encoded paths as they were typed, in any case', async (t) => {
  const { token } = await app.newUser();
  const { code } = await app.create({ url: 'https://bücher.example/Äpfel größe' }, token);
  await app.create({}, token);
  for (const q of ['bücher', 'BÜCHER.example', 'äpfel GRÖßE']) {
    const { items } = (await app.get(`/links?q=${encodeURIComponent(q)}`, { token })).json;
    t.deepEqual(
      items.map((item) => item.code),
      [code],
      q,
    );
  }
});

test('short lists come in pages too', async (t) => {
  const { token } = await app.newUser();
  for (const name of ['a', 'b', 'c']) await app.post('/account/keys', { body: { name }, token });
  const first = (await app.get('/account/keys?limit=2', { token })).json;
  const second = (await app.get(`/account/keys?limit=2&cursor=${first.next_cursor}`, { token })).json;
  t.deepEqual(
    [...first.items, ...second.items].map(({ name }) => name),
    ['c', 'b', 'a'],
  );
  t.is(second.next_cursor, null);
});

test('a domain in the body of a delete is refused, not passed over', async (t) => {
  const { token } = await app.newUser();
  const { code } = await app.create({}, token);
  const reply = await app.send('DELETE', `/api/v1/links/${code}`, { body: { domain: 'go.example' }, token });
  t.is(outcome(reply), '400 ERR_UNKNOWN_FIELDS');
  t.is((await app.visit(code)).status, 302);
});

test('a start that an export could not spell is refused', async (t) => {
  const { token } = await app.newUser();
  for (const start_at of ['9999-12-31T23:59:59-23:00', '0000-01-01T00:00:00+01:00'])
    t.like((await app.post('', { body: { url: 'example.com', start_at }, token })).json, {
      status: 400,
      field: 'start_at',
    });
});

test('a value out of bounds is refused in plain words', async (t) => {
  const detailOf = async (body) => (await app.post('', { body: { url: 'example.com', ...body } })).json.detail;
  t.is(await detailOf({ title: 'x'.repeat(513) }), 'title: give at most 512 characters.');
  t.is(await detailOf({ tags: [' '] }), 'tags.0: do not leave it empty.');
  t.is(await detailOf({ max_clicks: 0 }), 'max_clicks: give at least 1.');
});
