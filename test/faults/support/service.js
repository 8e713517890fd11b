import { METRICS } from '../../support/metrics.js';
import { times, until } from '../../support/processes.js';
import { ADMIN, startInstance } from '../../support/shorthop.js';
import { startAuthors } from './authors.js';
import { timed } from './load.js';
import { startVisitors } from './visitors.js';

export async function startOn(t, redis, settings = {}) {
  const app = await startInstance({ ...redis.env, ...METRICS, LOG_LEVEL: 'warn', ...settings });
  t.teardown(() => app.stop());
  return app;
}

/** Awaits a Redis of any topology that stops with the test. */
export async function owned(t, starting) {
  const redis = await starting;
  t.teardown(() => redis.stop());
  return redis;
}

/** Gives the masters. With `everysec`, Redis answers writes that it holds back during an fsync, and a kill then loses them. */
export async function makeDurable({ masters }) {
  for (const master of masters) {
    await master.command('CONFIG', 'SET', 'appendfsync', 'always');
    await master.command('CONFIG', 'REWRITE');
  }
  return masters;
}

/** How long it takes until every instance creates and serves links again, on every master. */
export async function msUntilWhole(apps) {
  const worksOn = async (app) => (await app.visit((await app.create()).code)).status === 302;
  const isWhole = async () => (await Promise.all(apps.flatMap((app) => times(12, () => worksOn(app))))).every(Boolean);
  return (await timed(() => until(isWhole, 60))).ms;
}

/**
 * Runs `disturb` while two instances take visits and changes, and checks what must hold through any failure. `disturb`
 * returns once Redis is whole again. Gives the two ledgers' findings.
 */
export async function underLoad(t, redis, { mayUseCopy = true } = {}, disturb) {
  const apps = await Promise.all(times(2, () => startOn(t, redis, ADMIN)));
  const visitors = await startVisitors(t, apps, 4);
  const authors = await startAuthors(t, apps, { mayUseCopy });
  const advance = () => Promise.all([visitors.advance(200), authors.advance(60)]);

  await advance();
  await disturb({ apps, advance });
  const ms = await msUntilWhole(apps);
  t.log(`Whole ${ms} ms after Redis`);
  t.true(ms < 5000);
  await advance();

  const { faults, unanswered } = await authors.finish();
  const clicks = await visitors.finish();
  t.deepEqual(faults, []);
  t.is(clicks.extra, 0);
  for (const app of apps) t.notRegex(app.child.output, /"level":[56]0/);
  return { ...clicks, unanswered };
}
