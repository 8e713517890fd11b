import { once } from 'node:events';
import { request } from 'node:http';
import test from 'ava';
import { outcome } from '../support/http.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';
import { everWritten } from '../support/stores.js';
import { clientOf, countsIn, jsonLines, lines, parseLines, problemsIn } from './helpers.js';

const app = await startShorthop({ ...ADMIN, REGISTRATION: 'open', QUOTA_ACCOUNT_CREATE: '3/1h' });
const admin = clientOf(app, await app.admin());
const [me, other] = [clientOf(app, (await app.newUser()).token), clientOf(app, (await app.newUser()).token)];
const url = 'https://example.org/';
const register = async (email) =>
  clientOf(app, (await app.post('/account/register', { body: { email, password: PASSWORD } })).json.token);

/** Checks that a dry run writes nothing of the file and reports what the import then does. */
async function importAfterDryRun(t, client, file, marker) {
  const dry = await client.import(file, 'dry_run=true');
  t.false(everWritten(app.redis).includes(marker));
  const report = await client.import(file);
  t.true(everWritten(app.redis).includes(marker));
  t.deepEqual(dry, { ...report, dry_run: true });
  return report;
}

test.serial('no link is overwritten, by another account or by a later row', async (t) => {
  await app.create({ url, custom_short: 'mine' }, me.token);
  await app.create({ url, custom_short: 'theirs' }, other.token);
  await app.create({ url, custom_short: 'fleeting' });
  await app.create({ url, custom_short: 'guarded', password: 'secret' }, other.token);
  const file = lines(
    'url,code',
    `${url},mine`,
    `${url}new,mine`,
    `${url}new,theirs`,
    `${url}new,THEIRS`,
    `${url},fleeting`,
    `${url},guarded`,
    `${url}first-wins,twice`,
    `${url}first-wins,twice`,
    `${url}second,twice`,
    `${url}twin,MINE`,
    `${url}no-code,`,
    `${url}no-code,`,
  );
  const report = await importAfterDryRun(t, me, file, 'first-wins');
  t.deepEqual(countsIn(report), [3, 3, 6]);
  t.deepEqual(
    problemsIn(report),
    [3, 4, 5, 6, 7, 10].map((line) => `${line} ERR_ALIAS_TAKEN`),
  );
  const locations = await Promise.all(['mine', 'MINE', 'THEIRS', 'twice'].map((code) => app.visit(code)));
  t.deepEqual(
    locations.map(({ location }) => location),
    [url, `${url}twin`, url, `${url}first-wins`],
  );
  t.deepEqual(countsIn(await me.import(file)), [0, 6, 6]);
  t.like(await admin.import(lines('url,code', `${url}new,THEIRS`)), { created: 1 });
});

test.serial('every URL of a row passes the checks of a create', async (t) => {
  await app.post('/admin/blocklist', { body: { domain: 'listed.example' }, token: admin.token });
  const rule = (to) => `"${JSON.stringify([{ os: 'ios', url: to }]).replaceAll('"', '""')}"`;
  const rows = [
    'javascript:alert(1)',
    'http://10.0.0.1/',
    'https://a.listed.example/',
    `${url},https://listed.example/`,
  ];
  const report = await admin.import(
    lines('url,expired_url,rules', ...rows, `${url},,${rule('https://u:p@example.org/')}`),
  );
  t.deepEqual(problemsIn(report), [
    '2 ERR_INVALID_URL',
    '3 ERR_URL_PRIVATE_IP',
    '4 ERR_URL_BLOCKED',
    '5 ERR_URL_BLOCKED',
    '6 ERR_URL_HAS_CREDENTIALS',
  ]);
  const own = { type: 'link', code: 'ruled', url, rules: [{ split: [{ url: 'https://listed.example/' }] }] };
  t.deepEqual(problemsIn(await me.import(jsonLines(own))), ['1 ERR_URL_BLOCKED']);
});

test.serial('a password in the file protects its link; a mask, hash or flag keeps the link out', async (t) => {
  const given = ['open sesame', '********', '$2a$12$abcdefghijklmnopqrstuv', 'TRUE', 'FALSE'];
  const report = await me.import(lines('url,code,password', ...given.map((text, at) => `${url},pw${at},${text}`)));
  t.is(report.failed, 3);
  t.regex(report.notes.join(), /Links with no password.*: 1/);
  const statuses = await Promise.all(given.map(async (_, at) => (await app.visit(`pw${at}`)).status));
  t.deepEqual(statuses, [401, 404, 404, 404, 302]);
  t.is((await app.visit('pw0', { headers: { 'x-link-password': 'open sesame' } })).location, url);
});

test.serial('a password in JSON is kept to the letter, and one that could mean none keeps the link out', async (t) => {
  const given = [' spaced ', 'off', 'none', null, false, ''];
  await me.import(JSON.stringify(given.map((password, at) => ({ url, code: `pj${at}`, password }))));
  const statuses = await Promise.all(given.map(async (_, at) => (await app.visit(`pj${at}`)).status));
  t.deepEqual(statuses, [401, 404, 404, 302, 302, 302]);
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  t.is((await app.send('POST', '/pj0', { body: 'password=+spaced+', headers })).location, url);
});

test.serial('several unknown hosts refuse the file until each is mapped', async (t) => {
  await app.post('/admin/domains', { body: { host: 'go.example' }, token: admin.token });
  await app.post('/admin/domains', { body: { host: 'new.example' }, token: admin.token });
  const hosts = ['GO.example', 'one.example', 'two.example'];
  const file = lines('short_url,long_url', ...hosts.map((host, at) => `https://${host}/same,${url}${at}`));

  t.like((await me.send(file)).json, { code: 'ERR_UNMAPPED_HOSTS', hosts: ['one.example', 'two.example'] });
  t.like((await me.send(file, 'map=one.example=')).json, { hosts: ['two.example'] });
  t.is(outcome(await me.send(file, 'map=one.example=&map=two.example=no.example')), '400 ERR_INVALID_QUERY');
  t.like(await me.link('same', 'domain=go.example'), { status: 404 });

  t.like(await me.import(file, 'map=one.example=&map=two.example=new.example'), { created: 3 });
  const visits = ['go.example', 'localhost', 'new.example'].map((host) => app.visit('same', { headers: { host } }));
  t.deepEqual(
    (await Promise.all(visits)).map(({ location }) => location),
    [`${url}0`, `${url}1`, `${url}2`],
  );
});

test.serial('a self-registered account spends its quota, but not on refused rows or a dry run', async (t) => {
  const user = await register('limited@example.com');
  const file = lines('url,code', 'nowhere,q0', `${url},mine-too/api#`, ...times(5, (at) => `${url}quota${at},q${at}`));
  const report = await importAfterDryRun(t, user, file, 'quota0');
  t.deepEqual(problemsIn(report).slice(2), ['7 ERR_RATE_LIMIT', '8 ERR_RATE_LIMIT']);
  t.is(report.created, 3);
  t.is(outcome(await app.post('', { body: { url }, token: user.token })), '429 ERR_RATE_LIMIT');
});

test.serial("only an admin's import sets owners, trust, tokens or blocks", async (t) => {
  const user = await register('plain@example.com');
  const block = { by: 'admin', at: '2025-01-01T00:00:00Z' };
  const stats = (more) => ({ bots: 0, qrScans: 0, lastAt: 0, days: {}, details: [], ...more });
  const link = (code, more) => ({ type: 'link', code, url, ...more });
  const report = await user.import(
    jsonLines(
      { type: 'instance', version: 1 },
      link('grab', { owner: ADMIN.ADMIN_EMAIL, untrusted: false, cleared: true, token_hash: 'abc' }),
      link('held', { block }),
      link('s1', { stats: stats({ days: { 20000: -1 } }) }),
      link('s2', { stats: stats({ details: [[20000, 1]] }) }),
      link('s3', { stats: stats(), title: ' '.repeat(2 ** 20) }),
      link('s4', { trusted: true }),
      { type: 'blocklist', domains: ['example.org'] },
      { type: 'end' },
    ),
  );
  t.deepEqual(problemsIn(report), [
    '3 ERR_FORBIDDEN',
    '4 ERR_INVALID_FILE',
    '5 ERR_INVALID_FILE',
    '6 ERR_BODY_TOO_LARGE',
    '7 ERR_UNKNOWN_FIELDS',
    '8 ERR_FORBIDDEN',
  ]);
  const stored = parseLines(await admin.export('format=jsonl&scope=instance')).find(({ code }) => code === 'grab');
  t.like(stored, { owner: 'plain@example.com', untrusted: true, cleared: undefined, token_hash: undefined });

  await admin.import(jsonLines(link('given', { owner: 'plain@example.com', block })));
  t.like(await user.link('given'), { status: 'blocked' });
});

test.serial('progress comes as lines, and then the report', async (t) => {
  const reply = await me.send(lines(...times(1200, (at) => `${url}progress/${at}`)), '', {
    accept: 'application/x-ndjson',
  });
  const sent = parseLines(reply.text);
  t.deepEqual(sent[0], { progress: { done: 0, total: 1200 } });
  t.deepEqual(sent.at(-2), { progress: { done: 1200, total: 1200 } });
  t.like(sent.at(-1).report, { created: 1200 });
});

function startUpload(client, headers) {
  const all = { authorization: `Bearer ${client.token}`, ...headers };
  return request({ host: '127.0.0.1', port: app.port, method: 'POST', path: '/api/v1/import', headers: all }).on(
    'error',
    () => {},
  );
}

test.serial('a file past the limit is refused before it is sent, and uploads at once are bounded', async (t) => {
  const huge = startUpload(me, { 'content-length': 201 * 2 ** 20 });
  huge.flushHeaders();
  t.is((await once(huge, 'response'))[0].statusCode, 413);
  huge.destroy();

  const stalled = times(5, () => startUpload(me));
  for (const upload of stalled) upload.write(url);
  const [refusal] = await Promise.any(stalled.map((upload) => once(upload, 'response')));
  t.is(refusal.statusCode, 503);
  t.like(await other.import(url, 'dry_run=true'), { failed: 0 });
  for (const upload of stalled) upload.destroy();
  await until(async () => (await me.send(url, 'dry_run=true')).status === 200);
});

test.serial('after the service is killed part-way, a second run finishes the job with no duplicates', async (t) => {
  const count = 12_000;
  const user = clientOf(app, (await app.newUser()).token);
  const file = lines('url,code', ...times(count, (at) => `${url}again/${at},${at % 2 ? `again${at}` : ''}`));
  startUpload(user).end(file);
  await until(async () => (await app.get('/links?limit=1', { token: user.token })).json.items.length > 0);
  await app.stop();
  await app.start();

  const { created, skipped, failed } = await user.import(file);
  t.true(skipped > 0);
  t.deepEqual([created + skipped, failed], [count, 0]);
  const urls = parseLines(await user.export('format=jsonl')).map((link) => link.url);
  t.deepEqual([urls.length, new Set(urls).size], [count, count]);
});

test.serial("a code cannot capture another owner's preview or punctuation, or share an id", async (t) => {
  await app.create({ url, custom_short: 'menu' }, me.token);
  const rows = ['menu+', 'menu.', 'menu/', 'MENU)', 'dessert.'].map((code) => `${url}trap,${code}`);
  t.like(await other.import(lines('url,code', ...rows)), { created: 1, failed: 4 });
  t.is((await app.visit('menu.')).location, url);

  const stranger = await register('capture@example.com');
  t.like(await stranger.import(lines('url,code', `${url},later+`)), { created: 0, failed: 1 });
  const same = { type: 'link', id: '0mjuohs0000001', created_at: '2026-01-01T00:00:00.000Z' };
  const twins = jsonLines({ ...same, code: 'pair', url }, { ...same, code: 'PAIR', url: `${url}hidden` });
  t.like(await stranger.import(twins), { created: 1, failed: 1 });
});

test.serial('a protected row is not taken for the public link that has its code', async (t) => {
  await app.create({ url, custom_short: 'open' }, me.token);
  t.like(await me.import(lines('url,code,password', `${url},open,secret`)), { skipped: 0, failed: 1 });
});

test.serial('slips that would import the wrong thing are refused', async (t) => {
  const token = await app.admin();
  const post = (query, body) => app.post(`/import?${query}`, { body, token });
  t.true((await post('dry_run', url)).json.dry_run);
  t.is(outcome(await post('dry-run=true', url)), '400 ERR_UNKNOWN_FIELDS');
  for (const body of [`${url}a${url}b`, '--x1\r\nContent-Disposition: form-data\r\n\r\nurl'])
    t.regex((await post('', body)).json.detail, /--data-binary/);
  const twoDomains = jsonLines(
    { type: 'link', code: 'x', url },
    { type: 'link', code: 'x', url, domain: 'old.example' },
  );
  t.is(outcome(await post('', twoDomains)), '400 ERR_UNMAPPED_HOSTS');
});

test.serial(
  "another account's link stands in for a row only if it lasts as long, and the report says so",
  async (t) => {
    await app.create({ url, custom_short: 'lasting' }, other.token);
    await app.create({ url, custom_short: 'ending', expiry: 1 }, other.token);
    const report = await me.import(lines('url,code', `${url},lasting`, `${url},ending`));
    t.deepEqual([countsIn(report), problemsIn(report)], [[0, 1, 1], ['3 ERR_ALIAS_TAKEN']]);
    t.regex(report.notes.join(), /in another account/);
  },
);

test.serial('rows whose dates are in no order all go in, and the first with a code keeps it', async (t) => {
  // Long URLs, so that what is held back for sorting fills its room and is written part-way.
  const count = 5000;
  const dayOf = (at) => new Date(Date.UTC(2005, 0, 1 + ((at * 3137) % count))).toISOString();
  const rows = times(count, (at) => `${url}${at}/${'x'.repeat(8000)},shuffled${at},${dayOf(at)},"Größe, ${at}",`);
  rows[7] += 'secret';
  const file = lines('url,code,created_at,title,password', ...rows, `${url},shuffled${count - 200},2001-01-01`);
  const user = clientOf(app, (await app.newUser()).token);
  const report = await user.import(file);
  t.deepEqual([countsIn(report), problemsIn(report)], [[count, 0, 1], [`${count + 2} ERR_ALIAS_TAKEN`]]);

  const exported = parseLines(await user.export('format=jsonl'));
  t.deepEqual(
    exported.map(({ created_at, code, title }) => `${created_at} ${code} ${title}`),
    times(count, (at) => `${dayOf(at)} shuffled${at} Größe, ${at}`)
      .sort()
      .reverse(),
  );
  t.is((await app.visit('shuffled7')).status, 401);
});

test.serial('progress only rises, though each row has two links and the dates are in no order', async (t) => {
  const rows = times(1000, (at) => `bit.ly/up${at},bit.ly/rise${at},${2001 + ((at * 7) % 20)}-01-01,${url}`);
  const reply = await me.send(lines('Link,Custom Link,Date Created,Destination URL', ...rows), '', {
    accept: 'application/x-ndjson',
  });
  const sent = parseLines(reply.text);
  t.is(sent.pop().report.created, 2000);
  const done = sent.map(({ progress }) => progress.done);
  t.deepEqual([done, done.at(-1)], [done.toSorted((a, b) => a - b), 1000]);
});
