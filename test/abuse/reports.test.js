import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';
import { everWritten } from '../support/stores.js';

const app = await startShorthop({ ...ADMIN, REGISTRATION: 'open' });
const other = await app.another();
const token = await app.admin();
const report = ({ code }, from, on = app, reason = 'phishing') =>
  on.post(`/links/${code}/reports`, { body: { reason }, from });
const reportFromFive = (link, first = 1) =>
  Promise.all(times(5, (n) => report(link, `198.18.${first + n}.99`, [app, other][n % 2], n ? 'phishing' : 'spam')));
const statusOf = async ({ code }) => (await other.visit(code)).status;
const queued = async ({ code }) =>
  (await app.get('/admin/reports?limit=1000', { token })).json.items.find((item) => item.code === code);
const auditOf = async ({ code }) =>
  (await app.get('/admin/audit?limit=1000', { token })).json.items
    .filter(({ target }) => target.endsWith(`/${code}`))
    .map(({ actor, action }) => `${actor} ${action}`);
const register = async (email) => (await app.post('/account/register', { body: { email, password: PASSWORD } })).json;

test('one network counts once, and forged headers make no more of it', async (t) => {
  const link = await app.create({});
  const replies = await Promise.all(times(5, (n) => report(link, `9.9.${n}.9, 203.0.113.${n + 1}`)));
  t.deepEqual(countsOf(replies.map(outcome)), { 201: 1, '409 ERR_DUPLICATE_REPORT': 4 });
  t.deepEqual(
    countsOf((await Promise.all(times(5, (n) => report(link, `2001:db8:1:${n}00::1`)))).map(outcome))[201],
    1,
  );
  const untrusting = await app.another({ TRUSTED_PROXIES: '' });
  t.is(countsOf((await Promise.all(times(5, (n) => report(link, `9.9.${n}.9`, untrusting)))).map(outcome))[201], 1);
  t.deepEqual([await statusOf(link), (await queued(link)).count], [302, 3]);
});

test('five networks block an anonymous link once, on every instance, without banning its destination', async (t) => {
  const link = await app.create({ url: 'https://example.com/reported' });
  await reportFromFive(link);
  t.is(outcome(await other.visit(link.code)), '403 ERR_URL_MALICIOUS');
  for (const path of [link.code, `${link.code}+`])
    t.notRegex((await app.visit(path, { headers: { accept: 'text/html' } })).text, /example\.com/);
  t.like(await queued(link), {
    count: 5,
    reasons: { phishing: 4, spam: 1 },
    link: { status: 'blocked', blocked_by: 'reports' },
  });
  t.deepEqual(await auditOf(link), ['reports block-link']);
  t.is(await statusOf(await app.create({ url: link.url })), 302);
  t.notRegex(everWritten(app.redis), /198\.18\.\d\.99/);
});

test("a trusted account's link only enters the queue", async (t) => {
  const user = await app.newUser();
  const link = await app.create({}, user.token);
  await reportFromFive(link);
  t.deepEqual([await statusOf(link), (await queued(link)).owner_email], [302, user.email]);
});

test('a cleared link is not blocked again until its destination changes', async (t) => {
  const owner = (await register('cleared@example.com')).token;
  const link = await app.create({}, owner);
  const edit = (body) => app.patch(`/links/${link.code}`, { body, token: owner });
  await reportFromFive(link);
  t.is(outcome(await edit({ url: 'example.com/escape' })), '403 ERR_FORBIDDEN');
  await app.post(`/admin/links/${link.code}/unblock`, { token });
  t.is(await queued(link), undefined);

  await edit({ title: 'Same place' });
  await reportFromFive(link, 10);
  t.is(await statusOf(link), 302);
  await edit({ rules: [{ url: 'example.com/elsewhere' }] });
  await reportFromFive(link, 20);
  t.is(await statusOf(link), 403);
  t.deepEqual(await auditOf(link), ['reports block-link', 'admin@example.com unblock-link', 'reports block-link']);
});

test("an admin's block holds the alias and condemns the destination, until it is lifted", async (t) => {
  const url = 'https://example.com/condemned';
  const link = await app.create({ url, custom_short: 'trap' });
  await app.post('/admin/links/trap/block', { token });
  await app.delete('/links/trap', { token: link.manage_token });
  t.is(await statusOf(link), 403);
  t.is(outcome(await app.post('', { body: { url: 'example.com', custom_short: 'trap' } })), '409 ERR_ALIAS_TAKEN');
  for (const again of [`${url}#again`, `${url}?`, 'http://example.com./condemned'])
    t.is(outcome(await app.post('', { body: { url: again } })), '422 ERR_URL_BLOCKED');
  t.is(outcome(await app.post('', { body: { url: 'example.com', expired_url: url }, token })), '422 ERR_URL_BLOCKED');
  t.is((await app.post('/admin/pardons', { body: { url }, token })).status, 204);
  const again = await app.create({ url });
  t.truthy(again);
  await app.post(`/admin/links/${again.code}/block`, { token });
  t.is((await app.post('/admin/pardons', { body: { url: url.replace('https://', '') }, token })).status, 204);
  t.truthy(await app.create({ url }));
});

test('an owner can be disabled with all their links, and enabled again', async (t) => {
  const { user, token: owner } = await register('spammer@example.com');
  const [link, condemned] = [await app.create({}, owner), await app.create({ url: 'example.com/worst' }, owner)];
  await app.post(`/admin/links/${condemned.code}/block`, { token });
  t.like((await app.patch(`/admin/users/${user.id}`, { body: { links_blocked: true }, token })).json, {
    disabled: true,
  });
  await until(async () => (await statusOf(link)) === 403);
  t.is(outcome(await app.post(`/admin/links/${link.code}/unblock`, { token })), '409 ERR_CONFLICT');
  await app.patch(`/admin/users/${user.id}`, { body: { disabled: false }, token });
  await until(async () => (await statusOf(link)) === 302);
  t.is(await statusOf(condemned), 403);
});

test('the form gets a page, another site gets 403, and reports are limited', async (t) => {
  const limited = await app.another({ QUOTA_REPORT: '1/1m' });
  const [link, second] = [await app.create({}), await app.create({})];
  const headers = { accept: 'text/html', 'content-type': 'application/x-www-form-urlencoded' };
  const post = (site) =>
    limited.post(`/links/${link.code}/reports`, {
      body: 'reason=spam',
      headers: { ...headers, 'sec-fetch-site': site },
      from: '192.0.2.1',
    });
  t.is((await post('cross-site')).status, 403);
  t.is(outcome(await report(link, '192.0.2.1', limited, 'dislike')), '400 ERR_INVALID_REASON');
  t.regex((await post('same-origin')).text, /Thank you/);
  t.is(outcome(await report(second, '192.0.2.1', limited)), '429 ERR_RATE_LIMIT');
  t.is(outcome(await report({ code: 'missing' })), '404 ERR_NOT_FOUND');
});

test('the queue comes in pages', async (t) => {
  const links = await Promise.all(times(5, () => app.create({})));
  await Promise.all(links.map((link) => report(link)));
  const seen = [];
  for (let cursor = ''; cursor !== null;) {
    const { json } = await app.get(`/admin/reports?limit=2&cursor=${cursor}`, { token });
    seen.push(...json.items.map(({ code }) => code));
    cursor = json.next_cursor;
  }
  for (const { code } of links) t.is(countsOf(seen)[code], 1);
});
