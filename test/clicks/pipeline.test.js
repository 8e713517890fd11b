import test from 'ava';
import { parseClicks } from '../../dist/clicks/click.js';
import { emptyTally, packTally } from '../../dist/clicks/tally.js';
import { entryOf } from '../../dist/links/indexes.js';
import { inParallel, times, until } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { feedClicks, keysIn, storesOf } from '../support/stores.js';

const WITHOUT_WORKER = { ...ADMIN, ROLES: 'api,redirector' };
const healthOf = async (app) => (await app.get('/admin/clicks', { token: await app.admin() })).json;
const drained = (app) => until(async () => (await healthOf(app)).backlog_bytes === 0);

test('several workers count each click once, and trim the streams behind them', async (t) => {
  const app = await startShorthop(ADMIN, t);
  const [other] = await Promise.all([app.another(), app.another({ ROLES: 'worker' })]);
  const links = await Promise.all(times(5, () => app.create({})));
  await inParallel(times(3000), 20, (n) => [app, other][n % 2].visit(links[n % 5].code));
  await drained(app);
  for (const link of links) t.is((await app.stats(link)).total_clicks, 600);
  for (const { key, master } of await keysIn(app.redis, 'clicks:{c?}')) t.is(await master.command('XLEN', key), 0);
});

test("a dead worker's round is taken over, and what it had counted is not counted again", async (t) => {
  const app = await startShorthop(WITHOUT_WORKER, t);
  const stores = await storesOf(t, app.env);
  const [counted, missed] = [await app.create({}), await app.create({})];
  for (const link of [counted, missed]) await feedClicks(stores, link, [{}, {}]);

  const { entries } = await stores.streams.take(0, 'doomed');
  const round = { stream: 0, firstId: entries[0].id, lastId: entries[1].id };
  const tally = { ...emptyTally(Math.floor(Date.now() / 86_400_000)), clicks: 2 };
  await stores.stats.count(round, [
    { entry: entryOf(await stores.linkStore.find('', counted.code)), tallies: [packTally(tally)] },
  ]);
  await feedClicks(stores, counted, [{}]);

  await app.another({ ROLES: 'worker' });
  await drained(app);
  t.deepEqual([(await app.stats(counted)).total_clicks, (await app.stats(missed)).total_clicks], [3, 2]);
});

test('a batch that is sent again is appended once', async (t) => {
  const { streams } = await storesOf(t, (await startShorthop(WITHOUT_WORKER, t)).env);
  const batch = { stream: 0, number: 1, text: `@${Date.now()}\nentry\tv\t\t\t\tagent\n`, clicks: 1, dropped: 0 };
  await Promise.all(times(3, () => streams.append(batch, 2 ** 20)));
  const agents = [];
  for (const { text } of (await streams.take(0, 'reader')).entries)
    parseClicks(text, (click) => agents.push(click.agent));
  t.deepEqual(agents, ['agent']);
});

test('with the workers away the backlog is bounded, redirects go on, and the loss is counted', async (t) => {
  const app = await startShorthop({ ...WITHOUT_WORKER, CLICK_BACKLOG_MB: '0.02' }, t);
  const link = await app.create({});
  t.deepEqual([...new Set(await inParallel(times(300), 4, async () => (await app.visit(link.code)).status))], [302]);
  const { backlog_bytes, lost_clicks } = await healthOf(app);
  t.true(backlog_bytes <= 0.02 * 2 ** 20 && lost_clicks > 0);

  await app.another({ ROLES: 'worker' });
  await drained(app);
  t.is((await app.stats(link)).total_clicks + lost_clicks, 300);
});

test('what cannot be counted goes to the dead letters, and the rest is counted', async (t) => {
  const app = await startShorthop(WITHOUT_WORKER, t);
  const stores = await storesOf(t, app.env);
  const [sound, broken] = [await app.create({}), await app.create({})];
  const { id } = await stores.linkStore.find('', broken.code);
  await stores.redis.send('SET', `s:{${broken.code.toLowerCase()}}${id}`, 'not a hash');
  for (const link of [sound, broken]) await feedClicks(stores, link, [{}, {}]);
  await stores.streams.append({ stream: 1, number: 1, text: 'gibberish\n', clicks: 1, dropped: 0 }, 2 ** 20);

  await app.another({ ROLES: 'worker' });
  await drained(app);
  const { dead_clicks, dead_letters } = await healthOf(app);
  t.deepEqual([(await app.stats(sound)).total_clicks, dead_clicks], [2, 3]);
  t.regex(dead_letters[0].error, /WRONGTYPE/);
  t.is(dead_letters[1].text, 'gibberish');
});
