import test from 'ava';
import fc from 'fast-check';
import { hashSlotOf } from '../../dist/platform/redis/hash-slot.js';
import { signal, times, until } from '../support/processes.js';
import { hasReplicas, isMaster, startCluster } from '../support/redis.js';
import { keysIn } from '../support/stores.js';
import { owned, startOn, underLoad } from './support/service.js';

const startReplicated = (t) => owned(t, startCluster({ replicas: 2, nodeTimeoutMs: 2000 }));

/** Returns once a replica has taken the place of `old`, has the other replica, and every node serves again. */
async function failedOver({ servers, masters }, old) {
  const others = servers.filter((server) => server !== old);
  await until(async () => {
    for (const server of others.filter((other) => !masters.includes(other))) {
      if (await isMaster(server)) return hasReplicas(server, 1);
    }
    return false;
  }, 90);
  for (const server of others) await until(async () => /state:ok/.test(await server.command('CLUSTER', 'INFO')));
}

/** As `redis-cli --cluster reshard` does, but a key at a time, so that the slot is split for longer. */
async function moveSlot({ masters }, slot, from, to) {
  await to.command('CLUSTER', 'SETSLOT', slot, 'IMPORTING', from.id);
  await from.command('CLUSTER', 'SETSLOT', slot, 'MIGRATING', to.id);
  for (let key; ([key] = await from.command('CLUSTER', 'GETKEYSINSLOT', slot, 1)).length > 0;) {
    await from.command('MIGRATE', '127.0.0.1', to.port, key, 0, 5000);
  }
  for (const master of new Set([to, from, ...masters])) await master.command('CLUSTER', 'SETSLOT', slot, 'NODE', to.id);
}

test('links are created and visited on three masters, which share the links, their index and the click streams', async (t) => {
  const cluster = await owned(t, startCluster());
  const app = await startOn(t, cluster);
  for (const at of times(600)) {
    const link = await app.create({ url: `https://example.com/${at}` });
    if (at % 20 === 0) t.is((await app.visit(link.code)).location, link.url);
  }
  const link = await app.create();
  const mastersWith = async (pattern) => new Set((await keysIn(cluster, pattern)).map(({ master }) => master)).size;
  t.deepEqual([await mastersWith('l:*'), await mastersWith('i:all:*')], [3, 3]);
  await until(async () => (await app.visit(link.code)) && (await mastersWith('clicks:{c?}')) === 3);

  for (const master of cluster.masters) t.notRegex(await master.command('INFO', 'errorstats'), /MOVED|CROSSSLOT/);
  const keys = fc.string({ unit: fc.constantFrom('{', '}', 'a', 'b', 'é', '短', '🙂') });
  const agrees = async (key) => hashSlotOf(key) === (await cluster.masters[0].command('CLUSTER', 'KEYSLOT', key));
  await fc.assert(fc.asyncProperty(keys, agrees), { seed: 1 });
});

test('moving the slots that are in use loses nothing', async (t) => {
  const cluster = await owned(t, startCluster());
  const { masters } = cluster;
  const { missing, others } = await underLoad(t, cluster, { mayUseCopy: false }, async ({ advance }) => {
    await until(async () => (await keysIn(cluster, 's:*')).length > 0);
    const keys = await keysIn(cluster, '*');
    // Every slot but those of links that are done with.
    const busy = keys.filter(({ key }) => !key.includes('{alias-'));
    for (const [slot, from] of new Map(busy.map(({ key, master }) => [hashSlotOf(key), master]))) {
      await moveSlot(cluster, slot, from, masters[(masters.indexOf(from) + 1) % 3]);
    }
    await advance();
  });
  t.deepEqual([missing, others], [0, {}]);
  t.regex((await Promise.all(masters.map((master) => master.command('INFO', 'errorstats')))).join(), /errorstat_ASK/);
});

test('a master that is killed loses no acknowledged change', async (t) => {
  const cluster = await startReplicated(t);
  const { unanswered, others } = await underLoad(t, cluster, {}, async () => {
    await cluster.masters[0].stop();
    await failedOver(cluster, cluster.masters[0]);
  });
  t.true(unanswered > 0);
  t.deepEqual(others, {});
});

test('a master that freezes, and wakes after it was replaced, is not believed', async (t) => {
  const cluster = await startReplicated(t);
  const old = cluster.masters[1];
  const { others } = await underLoad(t, cluster, {}, async () => {
    signal(old.child, 'SIGSTOP');
    await failedOver(cluster, old);
    signal(old.child, 'SIGCONT');
  });
  t.deepEqual(others, {});
});
