import { mock } from 'node:test';
import test from 'ava';
import RedisMock from 'ioredis-mock';
import { newLinkId } from '../../dist/links/link.js';
import { createRecords } from '../../dist/links/records.js';
import { createRedis } from '../../dist/platform/redis/redis.js';
import { createQuotaStore } from '../../dist/quotas/store.js';

// Real Redis cannot be told that time has passed; the mock follows this process's clock.
const MINUTE = 60_000;
const DAY = 86_400_000;

function mockedRedis(t) {
  mock.timers.enable({ apis: ['Date'], now: Date.UTC(2030, 0, 1) });
  t.teardown(() => mock.timers.reset());
  const client = new RedisMock();
  return createRedis({ sharded: false, send: async (_, [name, ...args]) => client[name.toLowerCase()](...args) });
}

test.serial('a quota resets 30 minutes after its first use', async (t) => {
  const store = createQuotaStore(mockedRedis(t));
  const spend = async () =>
    (await store.window({ name: 'client', rate: { limit: 2, periodMs: 30 * MINUTE }, amount: 1 })).granted;
  t.is(await spend(), 1);
  mock.timers.tick(29 * MINUTE);
  t.deepEqual([await spend(), await spend()], [1, 0]);
  mock.timers.tick(MINUTE + 1);
  t.deepEqual([await spend(), await spend(), await spend()], [1, 1, 0]);
});

test.serial("an anonymous link goes by TTL 30 days after it expires, and an account's stays", async (t) => {
  const redis = mockedRedis(t);
  const records = createRecords(redis, redis);
  for (const owner of ['', 'someone']) {
    const link = {
      id: newLinkId(Date.now()),
      domain: '',
      code: `of-${owner}`,
      url: 'https://example.com/',
      owner,
      expireAt: Date.now() + DAY,
    };
    await records.claimEmpty([{ ...link, expireAt: undefined }]);
    // The mock's SET has no PXAT, so the expiry comes by an edit.
    await records.update(link, () => link);
  }
  const kept = async () => (await records.read(['of-', 'of-someone'])).map((links) => links.length);
  mock.timers.tick(31 * DAY - 1);
  t.deepEqual(await kept(), [1, 1]);
  mock.timers.tick(2);
  t.deepEqual(await kept(), [0, 1]);
});
