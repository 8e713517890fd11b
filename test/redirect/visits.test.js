import test from 'ava';
import { countsOf, holdBody, outcome } from '../support/http.js';
import { times } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop({ ...ADMIN, QUOTA_LOGIN: '3/15m' });
const other = await app.another();
const token = await app.admin();
const SECRET = 'https://example.com/secret-place';
const BROWSER = { accept: 'text/html,*/*' };
const FORM = { ...BROWSER, 'content-type': 'application/x-www-form-urlencoded' };
const IPHONE =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1';
const leaks = ({ headers, text }) => JSON.stringify([headers, text]).includes('secret-place');

test('a trailing slash or punctuation is ignored, and odd paths are plain misses', async (t) => {
  await app.create({ custom_short: 'tidy' });
  for (const path of ['tidy/', 'tidy.', 'tidy),', 'tidy!', 'tidy%22', 'tidy%E3%80%82', 'tid%79'])
    t.is((await app.visit(path)).status, 302, path);
  for (const path of ['tidy/x', 'tidyx', '%', '%ff', '%00', '{}', '%23tidy', 'a'.repeat(5000), '/tidy', '.'])
    t.is(outcome(await app.visit(path)), '404 ERR_NOT_FOUND', path);
  t.is(outcome(await app.send('PUT', '/tidy')), '405 ERR_METHOD_NOT_ALLOWED');
});

test('browsers get a page and others get JSON', async (t) => {
  const { code } = await app.create({ expiry: 1e-9 });
  for (const [path, status, words] of [
    ['missing', 404, /Link not found/],
    [code, 410, /Link expired/],
  ]) {
    const page = await app.visit(path, { headers: BROWSER });
    t.deepEqual(
      [page.status, page.headers['content-type'], page.headers['cache-control']],
      [status, 'text/html; charset=utf-8', 'no-store'],
    );
    t.regex(page.text, words);
    t.is((await app.visit(path)).headers['content-type'], 'application/problem+json');
  }
});

test('the preview shows the destination as text, has a report form and is no click', async (t) => {
  const link = await app.create({ url: "https://example.com/a'b?c=1&d=2" });
  const { status, text } = await app.visit(`${link.code}+`);
  t.is(status, 200);
  t.true(
    text.includes('https://example.com/a&#39;b?c=1&amp;d=2') &&
      text.includes(`action="/api/v1/links/${link.code}/reports"`),
  );
  t.false(text.includes('<script'));
  await app.send('HEAD', `/${link.code}`);
  t.is((await app.stats(link, undefined, (stats) => stats.bot_clicks === 1)).total_clicks, 0);
});

test('each redirect status is uncached', async (t) => {
  for (const redirect_status of [301, 302, 307, 308]) {
    t.like(await app.visit((await app.create({ redirect_status })).code), {
      status: redirect_status,
      headers: { 'cache-control': 'no-store' },
    });
  }
});

test('a link is unknown before its start, and leads to expired_url after its end', async (t) => {
  const { code } = await app.create(
    { start_at: '2999-01-01T00:00:00Z', expired_url: 'example.com/over', redirect_status: 301 },
    token,
  );
  t.is(outcome(await app.visit(code)), '404 ERR_NOT_FOUND');
  t.is(outcome(await app.patch(`/links/${code}`, { body: { expiry: 1 }, token })), '400 ERR_INVALID_EXPIRY');
  await app.patch(`/links/${code}`, { body: { start_at: '2020-01-01T00:00:00Z' }, token });
  t.is((await app.visit(code)).status, 301);
  await app.patch(`/links/${code}`, { body: { expiry: 1e-9 }, token });
  t.like(await app.visit(code), { status: 302, location: 'https://example.com/over' });
});

test('nothing public reveals a protected destination', async (t) => {
  for (const protection of [{ password: 'pw' }, { max_clicks: 5 }, { start_at: '2999-01-01T00:00:00Z' }]) {
    const { code } = await app.create(
      { url: SECRET, public_stats: true, rules: [{ url: SECRET }], ...protection },
      token,
    );
    await app.visit(code, { headers: { 'x-link-password': 'pw' } });
    if (!protection.start_at) await app.stats({ code }, token, (stats) => stats.destinations.length === 1);
    const replies = [
      app.send('HEAD', `/${code}`),
      app.visit(`${code}+`),
      app.visit(code, { headers: { 'user-agent': 'Slackbot-LinkExpanding 1.0' } }),
      app.visit(code, { headers: { 'sec-purpose': 'prefetch', ...BROWSER } }),
      app.get(`/links/${code}/stats`),
      app.get(`/links/${code}/qr`),
      app.get(`/links/${code}`),
    ];
    t.deepEqual((await Promise.all(replies)).filter(leaks), []);
  }
});

test('200 parallel visits over two instances use exactly max_clicks', async (t) => {
  const link = await app.create({ max_clicks: 10 }, token);
  const replies = await Promise.all(times(200, (n) => [app, other][n % 2].visit(link.code)));
  t.deepEqual(countsOf(replies.map(outcome)), { 302: 10, '410 ERR_URL_GONE': 190 });
  t.is((await app.stats(link, token, (stats) => stats.total_clicks >= 10)).total_clicks, 10);
  t.like((await app.get(`/links/${link.code}`, { token })).json, { status: 'exhausted', clicks_left: 0 });
  t.like((await app.patch(`/links/${link.code}`, { body: { max_clicks: 11 }, token })).json, {
    status: 'active',
    clicks_left: 1,
  });
});

test('a person taken for a bot goes on by a button, and counts as a person', async (t) => {
  const link = await app.create({ url: SECRET, max_clicks: 1, redirect_status: 307 });
  const headers = { 'user-agent': 'OddBrowserBot/1', ...FORM };
  t.regex((await app.visit(link.code, { headers })).text, /<form method="post">/);
  t.like(await app.send('POST', `/${link.code}`, { headers, body: '' }), { status: 303, location: SECRET });
  t.is((await app.send('POST', `/${link.code}`, { headers, body: '' })).status, 410);
  t.is((await app.stats(link, undefined, (stats) => stats.total_clicks === 1)).bot_clicks, 0);
});

test('a password comes by form or header, and wrong guesses are limited', async (t) => {
  const { code, has_password } = await app.create({ url: SECRET, password: 'sésame', redirect_status: 308 });
  const byForm = (password, from) =>
    other.send('POST', `/${code}`, { headers: FORM, body: `password=${encodeURIComponent(password)}`, from });
  const page = await app.visit(code, { headers: BROWSER });
  t.deepEqual([has_password, page.status], [true, 401]);
  t.notRegex(page.headers['content-security-policy'], /form-action/);
  t.is(outcome(await app.visit(code)), '401 ERR_PASSWORD_REQUIRED');
  t.like(await byForm('sésame'), { status: 303, location: SECRET, headers: { 'referrer-policy': undefined } });
  for (const encoding of ['utf8', 'latin1']) {
    t.like(
      await app.visit(code, { headers: { 'x-link-password': Buffer.from('sésame', encoding).toString('latin1') } }),
      { status: 308, location: SECRET },
    );
  }

  t.deepEqual(countsOf(await Promise.all(times(6, async () => (await byForm('wrong', '203.0.113.9')).status))), {
    401: 3,
    429: 3,
  });
  t.is((await byForm('sésame', '203.0.113.9')).status, 429);
  t.is((await byForm('sésame', '203.0.113.10')).status, 303);
});

test('a query is forwarded only if asked, byte for byte, and the stored parameter wins', async (t) => {
  const cases = [
    ['https://example.com/p', 'a=%2f+b&c&a=2', 'https://example.com/p?a=%2f+b&c&a=2'],
    ['https://example.com/p?k=%7E#x?y', 'b[]=1|2', 'https://example.com/p?k=%7E&b[]=1|2#x?y'],
    ['https://example.com/p?utm+id=1', 'utm%20id=2&z=%', 'https://example.com/p?utm+id=1&z=%'],
    ['https://example.com/p#a?b', 'qr&qrs=1', 'https://example.com/p?qrs=1#a?b'],
    ['https://example.com/p?', 'a=1', 'https://example.com/p?a=1'],
  ];
  for (const [url, query, location] of cases)
    t.is((await app.visit(`${(await app.create({ url, forward_query: true })).code}?${query}`)).location, location);
  t.is((await app.visit(`${(await app.create({})).code}?a=1`)).location, 'https://example.com/page');
});

test('the first rule that applies chooses the destination', async (t) => {
  const rules = [
    { os: 'iOS', language: 'de', url: 'example.com/ios-de' },
    { device: ['mobile', 'tablet'], url: 'example.com/mobile' },
    { country: 'de', url: 'example.com/germany' },
    { language: ['pt-BR'], url: 'example.com/brazil' },
  ];
  const { code } = await app.create({ rules }, token);
  const pathFor = async (headers, from) => new URL((await app.visit(code, { headers, from })).location).pathname;
  t.is(await pathFor({ 'user-agent': IPHONE, 'accept-language': 'en;q=0.5, de-AT;q=0.9' }), '/ios-de');
  t.is(await pathFor({ 'user-agent': IPHONE, 'accept-language': 'en,de;q=0.9' }), '/mobile');
  t.is(await pathFor({}, '141.20.5.5'), '/germany');
  t.is(await pathFor({ 'accept-language': 'pt-br' }), '/brazil');
  t.is(await pathFor({ 'accept-language': 'pt-PT', 'user-agent': '' }), '/page');
});

test('a split follows its weights, and stats show each destination', async (t) => {
  const link = await app.create(
    { rules: [{ split: [{ url: 'example.com/a', weight: 9 }, { url: 'example.com/b' }] }] },
    token,
  );
  const sent = countsOf(await Promise.all(times(300, async () => (await app.visit(link.code)).location)));
  t.true(sent['https://example.com/a'] > 220 && sent['https://example.com/b'] > 3);
  const { destinations } = await app.stats(link, token, (stats) => stats.total_clicks === 300);
  t.deepEqual(Object.fromEntries(destinations.map(({ name, count }) => [name, count])), sent);
});

test('every URL in rules and expired_url passes the checks of a destination', async (t) => {
  const url = 'http://10.0.0.1/';
  const bodies = {
    expired_url: { expired_url: url },
    'rules.0.url': { rules: [{ url }] },
    'rules.0.split.1.url': { rules: [{ split: [{ url: SECRET }, { url }] }] },
  };
  for (const [field, body] of Object.entries(bodies))
    t.like((await app.post('', { body: { url: SECRET, ...body }, token })).json, { code: 'ERR_URL_PRIVATE_IP', field });
  for (const rule of [
    {},
    { url: SECRET, device: 'fridge' },
    { url: SECRET, country: 'UK' },
    { split: times(3, () => ({ url: SECRET.padEnd(8000, 'x') })) },
  ])
    t.is(outcome(await app.post('', { body: { url: SECRET, rules: [rule] }, token })), '400 ERR_INVALID_BODY');
});

test('a crowd with the right password is not taken for a flood of guesses', async (t) => {
  const { code } = await app.create({ password: 'pw' });
  const replies = await Promise.all(times(50, () => app.visit(code, { headers: { 'x-link-password': 'pw' } })));
  t.deepEqual(countsOf(replies.map(outcome)), { 302: 50 });
});

test('a form that was held back meets the link as it is now', async (t) => {
  const { code } = await app.create({ password: 'old', max_clicks: 5 }, token);
  const release = holdBody(app.port, `/${code}`, 'password=old', { type: FORM['content-type'] });
  await app.patch(`/links/${code}`, { body: { password: 'new', url: SECRET }, token });
  t.is((await release()).statusCode, 401);
  t.is((await app.get(`/links/${code}`, { token })).json.clicks_left, 5);
});
