import test from 'ava';
import { outcome } from '../support/http.js';
import { until } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop(ADMIN);
const token = await app.admin();
const load = (body) => app.post('/admin/blocklist', { body, token });
const attempt = async (url) => outcome(await app.post('', { body: { url } }));
const listed = async (q) =>
  (await app.get(`/admin/blocklist?q=${q}`, { token })).json.items.map(({ domain }) => domain);

test('a domain is matched on whole labels', async (t) => {
  await load({ domain: 'Bad.Example' });
  for (const url of ['bad.example', 'http://a.b.BAD.example.:81/x']) t.is(await attempt(url), '422 ERR_URL_BLOCKED');
  for (const url of ['notbad.example', 'bad.example.org', 'example.com/bad.example']) t.is(await attempt(url), '201');
});

test('adding a domain stops the links that can lead to it, and removing it lets them go', async (t) => {
  const url = 'https://www.turned.example/x';
  const links = await Promise.all(
    [{ url }, { expired_url: url }, { rules: [{ split: [{ url }] }] }].map((body) => app.create(body, token)),
  );
  const bystander = await app.create({});
  const allGive = (status) =>
    until(async () =>
      (await Promise.all(links.map(({ code }) => app.visit(code)))).every((reply) => reply.status === status),
    );
  await load({ domains: ['turned.example'] });
  await allGive(403);
  t.is((await app.visit(bystander.code)).status, 302);
  t.is(outcome(await app.patch(`/links/${bystander.code}`, { body: { url }, token })), '422 ERR_URL_BLOCKED');
  t.is(outcome(await app.post(`/admin/links/${links[0].code}/unblock`, { token })), '409 ERR_CONFLICT');
  t.is((await app.delete('/admin/blocklist/turned.example', { token })).status, 204);
  await allGive(302);
});

test('hosts files and plain lists load as people save them', async (t) => {
  const lines = [
    '\ufeff# A list',
    '127.0.0.1 localhost',
    '::1 ip6-localhost ip6-loopback',
    '0.0.0.0 0.0.0.0',
    '',
    '0.0.0.0\tlist1.example  list2.example # two',
    'LIST3.example.',
    '*.list4.example',
    '||list5.example^',
    '"https://list6.example/path"',
    'list7-ü.example',
    'list1.example',
    'Our worst sites',
    '! comment',
  ];
  const { status, json } = await load(lines.join('\r\n'));
  t.like({ status, ...json }, { status: 201, added: 7, already_listed: 1, failed: 1 });
  t.is(json.problems[0].line, 13);
  t.deepEqual(
    await listed('list'),
    [1, 2, 3, 4, 5, 6].map((n) => `list${n}.example`),
  );
  t.is(await attempt('list7-ü.example'), '422 ERR_URL_BLOCKED');
  for (const body of ['', 'com', { domain: 'two words' }]) t.is(outcome(await load(body)), '400 ERR_INVALID_BODY');
});

test('a link that an admin points away from a listed domain is let go', async (t) => {
  const { code } = await app.create({ url: 'https://moved.example/' }, token);
  await load({ domain: 'moved.example' });
  await until(async () => (await app.visit(code)).status === 403);
  await until(async () => !(await app.get('/admin/blocklist', { token })).json.sweeping);
  await app.patch(`/links/${code}`, { body: { url: 'https://example.org/new' }, token });
  await t.notThrowsAsync(until(async () => (await app.visit(code)).location === 'https://example.org/new'));
});
