import test from 'ava';
import fc from 'fast-check';
import { createIndexes, placingOf } from '../../dist/links/indexes.js';
import { upkeepJob } from '../../dist/links/jobs.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { bytesIn, keysIn, storesOf } from '../support/stores.js';

const DAY = 86_400_000;

test('an index holds what a sorted list would, through any adds and removes', async (t) => {
  const app = await startShorthop({ ROLES: 'redirector' }, t);
  const { redis, writes } = await storesOf(t, app.env);
  const indexes = createIndexes(redis, writes);
  const entry = fc
    .tuple(fc.nat(40), fc.nat(130), fc.constantFrom('a', 'ab', 'é'))
    .map(([time, serial, slot]) => `${time}`.padStart(9, '0') + serial.toString(36).padStart(5, '0') + slot);
  const steps = fc.array(
    fc.record({ add: fc.array(entry, { size: 'large', maxLength: 300 }), removeEvery: fc.integer({ min: 1, max: 9 }) }),
    { minLength: 1, maxLength: 6 },
  );
  let runs = 0;

  const holds = async (changes, cursor) => {
    const scope = { owner: `run${runs++}` };
    const placed = (entries) => entries.map((one) => placingOf(scope, one));
    let model = [];
    for (const { add, removeEvery } of changes) {
      const removed = model.filter((_, at) => at % removeEvery === 0);
      await indexes.remove(placed(removed));
      await indexes.add(placed(add));
      model = [...new Set([...model.filter((one) => !removed.includes(one)), ...add])].sort().reverse();
    }
    for (const from of [undefined, cursor]) {
      const walked = [];
      for await (const run of indexes.walk(scope, from)) walked.push(...run);
      t.deepEqual(
        walked,
        model.filter((one) => !from || one < from),
      );
    }
  };
  await fc.assert(fc.asyncProperty(steps, entry, holds), { seed: 2, numRuns: 40 });
});

test('what has passed its retention goes, with its stats, reports and index entries', async (t) => {
  const app = await startShorthop(ADMIN, t);
  const [token, stores] = [await app.admin(), await storesOf(t, app.env)];
  const owned = await app.create({ tags: ['tag'] }, token);
  const anonymous = await app.create({});
  for (const link of [owned, anonymous]) {
    await app.visit(link.code);
    await app.post(`/links/${link.code}/reports`, { body: { reason: 'spam' } });
    await app.stats(link, token, (stats) => stats.total_clicks === 1);
  }
  const purgeAt = Date.parse(anonymous.expire_at) + 30 * DAY;
  const attached = await keysIn(app.redis, `[lsjr]:{${anonymous.code.toLowerCase()}}*`);
  t.true(attached.length >= 3);
  for (const { key, master } of attached) t.is(await master.command('PEXPIRETIME', key), purgeAt, key);

  const deleteAt = async ({ code }, deletedAt) =>
    stores.linkStore.update(await stores.linkStore.find('', code), (link) => ({ ...link, deletedAt }));
  const upkeep = () => upkeepJob(stores, 0).run(new AbortController().signal);
  await deleteAt(owned, Date.now() - 29 * DAY);
  await upkeep();
  t.like((await app.get(`/links/${owned.code}`, { token })).json, { status: 'deleted', clicks: 1 });

  for (const link of [owned, anonymous]) await deleteAt(link, Date.now() - 31 * DAY);
  t.is((await app.visit(owned.code)).status, 404);
  await Promise.all([upkeep(), upkeep()]);
  t.deepEqual(
    (await keysIn(app.redis, '[lsjriu]:*')).map(({ key }) => key),
    [],
  );
});

test('a link with a 100-character URL is small', async (t) => {
  const app = await startShorthop(ADMIN, t);
  const url = 'https://example.com/'.padEnd(100, 'x');
  const sizeOf = async (token) => bytesIn(app.redis, `l:{${(await app.create({ url }, token)).code.toLowerCase()}}`);
  t.true((await sizeOf(await app.admin())) <= 250);
  t.true((await sizeOf()) <= 280);
});
