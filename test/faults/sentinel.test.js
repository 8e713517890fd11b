import test from 'ava';
import { outcome } from '../support/http.js';
import { signal, until } from '../support/processes.js';
import { hasReplicas, startSentinelSet } from '../support/redis.js';
import { owned, startOn, underLoad } from './support/service.js';

const fieldOf = (pairs, name) => pairs[pairs.indexOf(name) + 1];
const masterAt = (sentinel) => sentinel.command('SENTINEL', 'MASTER', 'mymaster');

/** Three Sentinels that know each other, and a master with two replicas. */
async function startSet(t) {
  const set = await owned(t, startSentinelSet({ replicas: 2, sentinels: 3, downAfterMs: 2000 }));
  for (const sentinel of set.sentinels) {
    const knowsAll = (pairs) => ['num-slaves', 'num-other-sentinels'].every((name) => fieldOf(pairs, name) === '2');
    await until(async () => knowsAll(await masterAt(sentinel)));
  }
  return set;
}

/** Returns once a Sentinel names another master, and that has the remaining replica. */
async function failedOver({ sentinels, servers, masters: [old] }) {
  await until(async () => {
    const [, port] = await sentinels[0].command('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', 'mymaster');
    const promoted = servers.find((server) => server !== old && server.port === Number(port));
    return promoted && !(await hasReplicas(promoted, 0));
  }, 90);
}

test('a master that is killed, with a Sentinel, loses no acknowledged change', async (t) => {
  const set = await startSet(t);
  const { unanswered, others } = await underLoad(t, set, {}, async () => {
    await Promise.all([set.masters[0].stop(), set.sentinels[2].stop()]);
    await failedOver(set);
  });
  t.true(unanswered > 0);
  t.deepEqual(others, {});
});

test('a master that freezes, and wakes after it was replaced, is not believed', async (t) => {
  const set = await startSet(t);
  const { others } = await underLoad(t, set, {}, async () => {
    signal(set.masters[0].child, 'SIGSTOP');
    await failedOver(set);
    signal(set.masters[0].child, 'SIGCONT');
  });
  t.deepEqual(others, {});
});

test('a forced failover, in which the old master goes on taking writes, loses no acknowledged change', async (t) => {
  const set = await startSet(t);
  const { others } = await underLoad(t, set, {}, async () => {
    await until(() => set.sentinels[0].command('SENTINEL', 'FAILOVER', 'mymaster'));
    await failedOver(set);
  });
  t.deepEqual(others, {});
});

test('a change is not acknowledged while a replica lacks it, until that replica is given up; visits never wait', async (t) => {
  const set = await owned(t, startSentinelSet({ replicas: 2 }));
  const app = await startOn(t, set);
  const link = await app.create();
  const remove = async () => outcome(await app.delete(`/links/${doomed.code}`, { token: doomed.manage_token }));
  const doomed = await app.create();

  signal(set.servers[1].child, 'SIGSTOP');
  t.is(await remove(), '503 ERR_STORE_UNAVAILABLE');
  t.is(await remove(), '503 ERR_STORE_UNAVAILABLE', 'The master has the change by now, and the replica still does not');
  t.is((await app.visit(link.code)).location, link.url);
  t.truthy(await until(() => app.create()));
});
