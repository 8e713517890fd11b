import { times } from '../test/support/processes.js';
import { ADMIN } from '../test/support/shorthop.js';
import { startSeeded } from './instance.js';
import { codesFile, inTurns, load, ms, printTable, succeeded, whole } from './measure.js';

const RULES = [
  { os: 'ios', country: 'FR', url: 'example.org/ios' },
  { language: 'de', url: 'example.org/de' },
  { split: [{ url: 'example.org/a' }, { url: 'example.org/b' }] },
];

/** Keeps `width` requests under way for as long as `measure` runs. */
async function during(width, request, measure) {
  let isOver = false;
  const lanes = times(width, async () => {
    for (let n = 0; !isOver; n++) await request(n);
  });
  const result = await measure().finally(() => (isOver = true));
  await Promise.all(lanes);
  return result;
}

/** What rules, a large blocklist and floods of costly requests leave of the usual speed. */
export async function strain(size) {
  const usual = await startSeeded(10_000, 'everysec', { QUOTA_LOGIN: '' });
  const listed = await startSeeded(10_000, 'everysec');
  const large = await startSeeded(size, 'everysec');
  const { app, token, codes } = usual;
  succeeded(
    await listed.app.post('/admin/blocklist', {
      body: times(500_000, (n) => `spam${n}.example`).join('\n'),
      token: listed.token,
    }),
  );
  const ruled = [];
  for (let part = 0; part < 10; part++) {
    const { json } = await app.post('/bulk', {
      body: { links: times(1000, () => ({ url: 'example.org', rules: RULES })) },
      token,
    });
    ruled.push(...json.items.map(({ code }) => code));
  }

  const plain = ['hot', codesFile(listed.codes)];
  const on = (instance, args) => () => load(instance.app.port, args).finally(instance.settle);
  const flooded =
    (width, request, instance = usual) =>
    () =>
      during(width, request, on(instance, plain));
  const loads = {
    Redirects: on(usual, plain),
    'with three rules': on(usual, ['hot', codesFile(ruled)]),
    'with 500,000 blocked domains': on(listed, plain),
    'during 16 parallel requests for 2048-pixel QR codes': flooded(16, () =>
      app.get(`/links/${codes[0]}/qr?format=png&size=2048`),
    ),
    'during 16 parallel wrong sign-ins': flooded(16, (n) =>
      app.post('/account/login', {
        body: { email: ADMIN.ADMIN_EMAIL, password: 'wrong' },
        from: `198.18.0.${n % 250}`,
      }),
    ),
    [`during searches of ${whole(size)} links`]: flooded(
      1,
      () => large.app.get('/links?q=zyzzyva', { token: large.token }),
      large,
    ),
    Creates: on(usual, ['create']),
    'with 500,000 blocked domains ': on(listed, ['create']),
  };
  const results = await inTurns(Object.values(loads), 7);
  printTable(
    'Under strain',
    ['', 'A second', 'p99'],
    Object.keys(loads).map((name, at) => [name, whole(results[at].rate), ms(results[at].p99)]),
  );
  await Promise.all([usual.stop(), listed.stop(), large.stop()]);
}
