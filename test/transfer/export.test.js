import test from 'ava';
import fc from 'fast-check';
import Papa from 'papaparse';
import { outcome } from '../support/http.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { clientOf, countsIn, parseLines, problemsIn } from './helpers.js';

const [from, to] = await Promise.all([startShorthop(ADMIN), startShorthop(ADMIN)]);
const newClient = async (app) => clientOf(app, (await app.newUser()).token);
const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

test('no cell of a CSV runs as a formula, and an import takes the guard off again', async (t) => {
  const [source, target] = await Promise.all([newClient(from), newClient(to)]);
  const titles = ['=1+1', '+1', '-1', '@SUM(A1)', "'=1", 'a;=1', '"=1"'];
  for (const [at, title] of titles.entries())
    await from.create({ custom_short: `-f${at}`, title, tags: [title] }, source.token);

  const csv = await source.export();
  t.deepEqual(
    rowsOf(csv)
      .flatMap(Object.values)
      .filter((cell) => /^[=+\-@]/.test(cell)),
    [],
  );
  await target.import(csv);
  for (const [at, title] of titles.entries()) t.like(await target.link(`-f${at}`), { title, tags: [title] });
});

test("an export holds only the caller's links, and a protected one does not come back public", async (t) => {
  const [source, target] = await Promise.all([newClient(from), newClient(to)]);
  await from.create({ custom_short: 'anonymous' });
  await from.create({ custom_short: 'locked', password: 'open sesame' }, source.token);
  const csv = await source.export();
  t.deepEqual(
    rowsOf(csv).map(({ code }) => code),
    ['locked'],
  );
  t.notRegex(csv, /scrypt/);
  t.is(outcome(await from.get('/export?scope=instance', { token: source.token })), '403 ERR_FORBIDDEN');

  t.deepEqual(problemsIn(await target.import(csv)), ['2 ERR_PASSWORD_REQUIRED']);
  await target.import(await source.export('format=jsonl'));
  t.is((await to.visit('locked')).status, 401);
  t.is((await to.visit('locked', { headers: { 'x-link-password': 'open sesame' } })).status, 302);
});

const awkward = fc.constantFrom(...Array.from(`aZ09 ,;|"'=-[]\\éß日😀`));
const text = (maxLength) => fc.string({ unit: awkward, minLength: 1, maxLength }).filter((given) => given.trim());
const url = text(12).map((path) => `https://example.org/${path}`);
const timeIn = (year) =>
  fc.integer({ min: Date.UTC(year, 0), max: Date.UTC(year + 1, 0) - 1 }).map((time) => new Date(time).toISOString());
const body = fc.record(
  {
    url,
    custom_short: fc.string({ unit: fc.constantFrom(...Array.from('aB1-_éж日')), minLength: 8, maxLength: 12 }),
    title: text(20),
    tags: fc.array(text(6), { maxLength: 3 }),
    start_at: timeIn(2080),
    expire_at: timeIn(2090),
    max_clicks: fc.integer({ min: 1, max: 10 ** 6 }),
    forward_query: fc.boolean(),
    public_stats: fc.boolean(),
    redirect_status: fc.constantFrom(301, 302, 307, 308),
    expired_url: url,
    rules: fc.array(fc.record({ os: fc.constantFrom('ios', 'android'), split: fc.tuple(fc.record({ url })) }), {
      maxLength: 2,
    }),
  },
  { requiredKeys: ['url'] },
);

const comparable = {
  jsonl: parseLines,
  // A short URL has the instance's port, and a CSV does not order links made in one millisecond.
  csv: (csv) => Object.fromEntries(rowsOf(csv).map((row) => [row.code, { ...row, short_url: '' }])),
};

for (const [format, parse] of Object.entries(comparable)) {
  test(`any links survive export, import and export as ${format}`, async (t) => {
    const [source, target] = await Promise.all([newClient(from), newClient(to)]);
    const survives = fc.asyncProperty(fc.array(body, { minLength: 1, maxLength: 12 }), async (links) => {
      await from.post('/bulk', { body: { links }, token: source.token });
      const exported = await source.export(`format=${format}`);
      const [created, skipped, failed] = countsIn(await target.import(exported));
      t.deepEqual([created + skipped, failed], [(await source.links()).length, 0]);
      t.deepEqual(parse(await target.export(`format=${format}`)), parse(exported));
    });
    await fc.assert(survives, { seed: format.length, numRuns: 20, endOnFailure: true });
  });
}
