import test from 'ava';
import fc from 'fast-check';
import { CHROME, countsOf, outcome } from '../support/http.js';
import { times } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { bytesIn, everWritten, feedClicks, keysIn, storesOf } from '../support/stores.js';

const DAY = 86_400_000;
const ANDROID = 'Mozilla/5.0 (Android 15; Mobile; rv:143.0) Gecko/143.0 Firefox/143.0';
const app = await startShorthop({ ...ADMIN, ANALYTICS_RETENTION_DAYS: '3650' });
const named = (rows) =>
  Object.fromEntries(rows.map((row) => [row.name ?? row.date ?? row.hour, row.count]).filter(([, count]) => count));
const sum = (rows) => rows.reduce((total, { count }) => total + count, 0);
const counted = (on, link, clicks, query) => on.stats(link, undefined, (stats) => stats.total_clicks >= clicks, query);

test('people are broken down, machines only counted, and no address or referring path is kept', async (t) => {
  const link = await app.create({});
  const visit = (headers, from, method = 'GET') => app.send(method, `/${link.code}`, { headers, from });
  await visit({ referer: 'https://News.example.org/story?reader=4711' }, '141.20.5.77');
  await visit({ referer: 'https://news.example.org:8443' }, '141.20.5.78');
  await visit({ 'user-agent': ANDROID, referer: 'android-app://org.example.mail/' }, '2001:638:a:b::77');
  await visit({ referer: 'nonsense\tx' });
  for (const reply of [
    await visit({ 'user-agent': 'Twitterbot/1.0' }),
    await visit({ 'sec-purpose': 'prefetch;prerender' }),
    await visit({}, undefined, 'HEAD'),
  ])
    t.is(reply.status, 302);

  const stats = await app.stats(link, undefined, ({ bot_clicks, total_clicks }) => bot_clicks + total_clicks >= 7);
  t.like(stats, {
    total_clicks: 4,
    bot_clicks: 3,
    range_clicks: 4,
    breakdown_range: { tz: 'UTC', clicks: 4 },
    unique_visitors: { estimate: true },
  });
  t.deepEqual(named(stats.browsers), { Chrome: 3, Firefox: 1 });
  t.deepEqual(named(stats.os), { Windows: 3, Android: 1 });
  t.deepEqual(named(stats.devices), { desktop: 3, mobile: 1 });
  t.deepEqual(named(stats.countries), { DE: 3, unknown: 1 });
  t.deepEqual(named(stats.referrers), { 'news.example.org': 2, 'org.example.mail': 1, direct: 1 });
  t.deepEqual(named(stats.user_agents), { [CHROME]: 3, [ANDROID]: 1 });
  t.deepEqual([sum(stats.unique_visitors.by_day), stats.clicks_by_day.length], [3, 30]);
  t.true(Date.now() - Date.parse(stats.last_click_at) < 60_000);

  const written = everWritten(app.redis);
  t.true(written.includes('141.20.5.0'));
  t.notRegex(written, /141\.20\.5\.7|638:a:b|reader=/);
  for (const { key, master } of await keysIn(app.redis, 'salt:*')) t.true((await master.command('TTL', key)) > 0);
});

test('stats are private unless the link says otherwise', async (t) => {
  const [closed, open] = [await app.create({}), await app.create({ public_stats: true })];
  t.is(outcome(await app.get(`/links/${closed.code}/stats`)), '401 ERR_UNAUTHORIZED');
  t.is(outcome(await app.get('/links/missing/stats')), '401 ERR_UNAUTHORIZED');
  t.is(outcome(await app.get(`/links/${closed.code}/stats`, { token: open.manage_token })), '404 ERR_NOT_FOUND');
  t.is((await app.get(`/links/${open.code}/stats`)).status, 200);
  for (const query of ['tz=Mars/Base', 'from=2026-02-30', 'from=2026-02-02&to=2026-02-01', 'from=1999-01-01']) {
    t.is(outcome(await app.get(`/links/${open.code}/stats?${query}`)), '400 ERR_INVALID_QUERY', query);
  }
});

test('days and hours follow any zone through clock changes, with no gaps', async (t) => {
  const link = await app.create({});
  const year = new Date().getUTCFullYear() - 1;
  const start = Date.UTC(year, 0, 1);
  const moments = fc.sample(fc.noBias(fc.integer({ min: start, max: start + 364 * DAY })), { seed: 3, numRuns: 6000 });
  await feedClicks(
    await storesOf(t, app.env),
    link,
    moments.map((at) => ({ at })),
  );
  await counted(app, link, moments.length);

  for (const timeZone of [
    'UTC',
    'Asia/Kolkata',
    'Asia/Kathmandu',
    'America/New_York',
    'America/Santiago',
    'Australia/Lord_Howe',
    'Pacific/Kiritimati',
    'Pacific/Pago_Pago',
  ]) {
    const [from, to] = [`${year}-03-01`, `${year}-11-30`];
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    const local = moments.map((at) => format.format(at)).filter((text) => text >= from && text < `${to}z`);
    const stats = await counted(app, link, 0, `from=${from}&to=${to}&tz=${timeZone}`);
    t.deepEqual(named(stats.clicks_by_day), countsOf(local.map((text) => text.slice(0, 10))), timeZone);
    t.deepEqual(named(stats.clicks_by_hour), countsOf(local.map((text) => Number(text.slice(11, 13)))), timeZone);
    t.deepEqual(
      [stats.clicks_by_day.length, stats.range_clicks, sum(stats.browsers)],
      [275, local.length, stats.breakdown_range.clicks],
    );
  }
});

test('a flood of new referrers and user agents stays small, adds up, and keeps the real leader', async (t) => {
  const link = await app.create({});
  const clicks = times(30_000, (n) => ({
    referrerHost: n % 10 ? `site${n}.example` : 'leader.example',
    userAgent: `${CHROME} Edg/${n}`,
  }));
  await feedClicks(await storesOf(t, app.env), link, clicks, 1);
  const stats = await counted(app, link, clicks.length);
  t.deepEqual([stats.total_clicks, sum(stats.referrers), sum(stats.user_agents)], [30_000, 30_000, 30_000]);
  t.deepEqual(
    [stats.referrers[0], stats.referrers.at(-1).name, stats.referrers.length],
    [{ name: 'leader.example', count: 3000 }, 'other', 101],
  );
  t.true(sum(stats.unique_visitors.by_day) > 24_000);
  t.true((await bytesIn(app.redis, `[sj]:{${link.code.toLowerCase()}}*`)) < 200_000);
});

test('detail goes after its retention, and totals and days stay', async (t) => {
  const link = await app.create({});
  const stores = await storesOf(t, app.env);
  const [old, recent] = [Date.now() - 20 * DAY, Date.now() - 3 * DAY];
  await feedClicks(
    stores,
    link,
    [{ at: old, referrerHost: 'old.example' }, { at: old }, { at: recent, referrerHost: 'recent.example' }],
    2,
  );
  const before = await counted(app, link, 3);
  const stored = [await stores.linkStore.find('', link.code)];
  await stores.stats.tidy(stored, Date.now());
  t.deepEqual(await counted(app, link, 3), before);

  await (await storesOf(t, { ...app.env, ANALYTICS_RETENTION_DAYS: '7' })).stats.tidy(stored, Date.now());
  const after = await counted(app, link, 3);
  t.deepEqual(
    [after.total_clicks, after.clicks_by_day, named(after.referrers)],
    [3, before.clicks_by_day, { 'recent.example': 1 }],
  );
  const [{ key, master }] = await keysIn(app.redis, `s:{${link.code.toLowerCase()}}*`);
  t.notRegex((await master.command('HVALS', key)).join(), /old\.example/);
});
