import { Readable } from 'node:stream';
import test from 'ava';
import { addReport, partsOf } from '../../dist/cli/client/backup-parts.js';
import { outcome } from '../support/http.js';
import { until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';
import { everWritten } from '../support/stores.js';
import { clientOf, countsIn, parseLines, problemsIn } from './helpers.js';

const WHOLE = 'format=jsonl&scope=instance';
const url = 'https://example.org/';

const old = await startShorthop(ADMIN);
const [token, user, leaver] = [await old.admin(), await old.newUser(), await old.newUser()];
const keyOf = async (as) => (await old.post('/account/keys', { body: { name: 'script' }, token: as })).json.key;
const [adminKey, userKey] = [await keyOf(token), await keyOf(user.token)];

await old.post('/admin/domains', { body: { host: 'go.example', root_url: `${url}home` }, token });
await old.post('/admin/domains', { body: { host: 'was.example' }, token });
await old.create({ custom_short: 'elsewhere', domain: 'go.example', url: `${url}elsewhere` }, userKey);
await old.create({ custom_short: 'stranded', domain: 'was.example' }, user.token);
await old.delete('/links/stranded?domain=was.example', { token });
await old.delete('/admin/domains/was.example', { token });
await old.create({ custom_short: 'admins' }, token);
await old.create({ custom_short: 'orphan' }, leaver.token);
await old.delete(`/admin/users/${leaver.id}`, { token });
const anonymous = await old.create({ custom_short: 'anonymous' });
const visited = await old.create({ custom_short: 'visited', max_clicks: 3 }, user.token);
for (const referer of ['https://a.example/', 'https://b.example/'])
  await old.visit('visited?qr', { headers: { referer } });
const stats = await old.stats(visited, user.token, ({ total_clicks }) => total_clicks === 2);
for (const code of ['reported', 'blocked']) {
  await old.create({ custom_short: code, url: `${url}${code}` });
  await old.post(`/links/${code}/reports`, { body: { reason: 'spam' }, from: '198.51.100.7' });
}
await old.post('/admin/links/blocked/block', { token });
await old.post('/admin/blocklist', { body: { domains: ['listed.example', '*.zip'] }, token });
await until(async () => (await old.visit('orphan')).status === 410);
const backup = await clientOf(old, token).export(WHOLE);

/** The new instance's first admin is an account of its own. */
const withoutAdmin = (text) => parseLines(text).filter(({ role }) => role !== 'admin');

async function emptyInstance(t, settings) {
  const app = await startShorthop({ ...ADMIN, ...settings }, t);
  return { app, admin: clientOf(app, await app.admin()) };
}

test('a backup restores the whole instance into an empty one', async (t) => {
  const { app, admin } = await emptyInstance(t);
  const dry = await admin.import(backup, 'dry_run=true');
  t.notRegex(everWritten(app.redis), /go\.example|listed\.example|visited/);
  const report = await admin.import(backup);
  t.deepEqual(countsIn(report), [8, 0, 0]);
  t.deepEqual(dry, { ...report, dry_run: true });
  t.deepEqual(withoutAdmin(await admin.export(WHOLE)), withoutAdmin(backup));
  t.deepEqual(countsIn(await admin.import(backup)), [0, 8, 0]);
  t.deepEqual(withoutAdmin(await admin.export(WHOLE)), withoutAdmin(backup));

  const codesOf = async (as) => (await clientOf(app, as).links()).map(({ code }) => code);
  t.deepEqual(await codesOf(await app.signIn(user.email)), ['visited', 'elsewhere']);
  t.deepEqual(await codesOf(userKey), ['visited', 'elsewhere']);
  t.deepEqual(await codesOf(adminKey), ['admins']);
  t.is((await app.get('/links/anonymous', { token: anonymous.manage_token })).status, 200);
  const range = `from=${stats.from}&to=${stats.to}`;
  t.deepEqual({ ...(await app.stats(visited, userKey, undefined, range)), short_url: '' }, { ...stats, short_url: '' });

  const statuses = [];
  for (const code of ['visited', 'visited', 'blocked', 'orphan']) statuses.push((await app.visit(code)).status);
  t.deepEqual(statuses, [302, 410, 403, 410]);
  t.is((await app.visit('elsewhere', { headers: { host: 'go.example' } })).location, `${url}elsewhere`);
  for (const refused of [`${url}blocked`, 'https://listed.example/', 'https://file.zip/'])
    t.is(outcome(await app.post('', { body: { url: refused } })), '422 ERR_URL_BLOCKED');
  t.like((await app.get('/admin/reports', { token: admin.token })).json.items, [{ code: 'reported', count: 1 }]);
});

test('a backup sent in parts restores the same', async (t) => {
  const { admin } = await emptyInstance(t);
  const damaged = backup.replace(/^.*"code":"admins".*$/m, (line) => `${line}\n{"type":"link"`);
  let [whole, parts] = [undefined, 0];
  for await (const part of partsOf(Readable.from([damaged]), 400)) {
    const report = await admin.import((await Readable.from(part.body).toArray()).join(''));
    if (parts++ > 0) addReport(whole, report, part);
    else whole = report;
  }
  t.true(parts > 3);
  t.deepEqual(countsIn(whole), [8, 0, 1]);
  t.deepEqual(problemsIn(whole), [`${damaged.split('\n').indexOf('{"type":"link"') + 1} ERR_INVALID_FILE`]);
  t.deepEqual(withoutAdmin(await admin.export(WHOLE)), withoutAdmin(backup));
});

test("a cut or newer backup is refused, and whoever registered a user's address gets nothing", async (t) => {
  const { app, admin } = await emptyInstance(t, { REGISTRATION: 'open' });
  t.regex((await admin.send(backup.slice(0, -200))).json.detail, /cut short/);
  t.regex((await admin.send(backup.replace('"version":1', '"version":2'))).json.detail, /newer/);
  t.deepEqual(await admin.links(), []);

  const squatter = (await app.post('/account/register', { body: { email: user.email, password: PASSWORD } })).json;
  const { problems } = await admin.import(backup);
  t.is(problems[0].code, 'ERR_EMAIL_TAKEN');
  t.deepEqual(await clientOf(app, squatter.token).links(), []);
});

test('a backup keeps what leads to a host that later became one of its domains', async (t) => {
  const source = await emptyInstance(t);
  const addDomain = ({ app, admin }, body) => app.post('/admin/domains', { body, token: admin.token });
  await source.app.create({ custom_short: 'sale', url: 'https://acme.example/sale' }, source.admin.token);
  await addDomain(source, { host: 'promo.example', root_url: 'https://acme.example/' });
  await source.app.create({ custom_short: 'promo', domain: 'promo.example' }, source.admin.token);
  await addDomain(source, { host: 'acme.example' });

  const target = await emptyInstance(t);
  await addDomain(target, { host: 'acme.example' });
  t.deepEqual(countsIn(await target.admin.import(await source.admin.export(WHOLE))), [2, 0, 0]);
  t.is((await target.app.visit('', { headers: { host: 'promo.example' } })).location, 'https://acme.example/');
});
