import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { signal } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { makeDurable, owned, underLoad } from './support/service.js';

test('a Redis that freezes, and then is killed and restarted, loses nothing', async (t) => {
  const redis = await owned(t, startRedis());
  const [server] = await makeDurable(redis);
  const result = await underLoad(t, redis, {}, async ({ advance }) => {
    signal(server.child, 'SIGSTOP');
    await sleep(2500);
    signal(server.child, 'SIGCONT');
    await advance();
    await server.stop();
    await sleep(500);
    await server.start();
  });
  t.true(result.unanswered > 0);
  t.deepEqual([result.missing, result.others], [0, {}]);
});

test('flushing the scripts goes unnoticed', async (t) => {
  const redis = await owned(t, startRedis());
  const result = await underLoad(t, redis, { mayUseCopy: false }, async ({ advance }) => {
    for (let flushes = 0; flushes < 5; flushes++) await redis.masters[0].command('SCRIPT', 'FLUSH').then(advance);
  });
  t.deepEqual(result, { missing: 0, extra: 0, others: {}, unanswered: 0 });
});

test('restarting the instances one by one loses no click', async (t) => {
  const result = await underLoad(t, await owned(t, startRedis()), { mayUseCopy: false }, async ({ apps, advance }) => {
    for (const app of apps) {
      t.is(await app.stop('SIGTERM'), 0);
      await app.start();
      await advance();
    }
  });
  t.is(result.missing, 0);
  // A connection that the system had accepted as the port closed is reset before any of it is read.
  t.deepEqual(
    Object.keys(result.others).filter((other) => other !== 'cut'),
    [],
  );
});
