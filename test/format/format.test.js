import { readFileSync } from 'node:fs';
import test from 'ava';
import { FORMAT_VERSION } from '../../dist/platform/redis/format-version.js';
import { startRedisServer } from '../support/redis.js';
import { startInstance } from '../support/shorthop.js';
import { clientOf, countsIn, lines } from '../transfer/helpers.js';
import { answerTo, SAMPLE_SETTINGS } from './requests.js';

async function startOnSample(version) {
  const { commands, exchanges } = JSON.parse(readFileSync(new URL(`v${version}.json`, import.meta.url), 'utf8'));
  const redis = await startRedisServer();
  for (const command of commands) await redis.command(...command);
  return { app: await startInstance({ ...SAMPLE_SETTINGS, REDIS_URL: redis.url }), exchanges };
}

for (let version = 1; version <= FORMAT_VERSION; version++) {
  test(`what was stored in format ${version} opens whole`, async (t) => {
    const { app, exchanges } = await startOnSample(version);
    // Later releases may say more, and never less.
    for (const { request, answer } of exchanges) t.like(await answerTo(app, request), answer, request.path);
    t.truthy(await app.signIn('user@example.com'));
  });
}

test('rows with no code get the same codes in every release, even two that are first given one', async (t) => {
  const { app } = await startOnSample(1);
  const user = clientOf(app, await app.signIn('user@example.com'));
  // These two were found by search, for the sample's user and signing key.
  const file = lines(
    'url,title,tags,created_at,start_at,expire_at,max_clicks,clicks,forward_query,redirect_status',
    'https://example.com/2823',
    'https://example.com/688204',
    'https://example.com/rich,Title,a|b,2020-01-02,2020-01-03,2090-01-01,9,4,true,307',
  );
  t.deepEqual(countsIn(await user.import(file, 'dry_run=true')), [3, 0, 0]);
  t.deepEqual(countsIn(await user.import(file)), [3, 0, 0]);
  t.deepEqual(countsIn(await user.import(file)), [0, 3, 0]);
  const codeOf = async (word) => (await app.get(`/links?q=${word}`, { token: user.token })).json.items[0].code;
  t.deepEqual(await Promise.all(['2823', '688204', 'rich'].map(codeOf)), ['feHWeyw', 'khxpYqD', 'ihklEei']);
});

test('data in a later format is refused', async (t) => {
  const redis = await startRedisServer();
  await redis.command('SET', 'format', FORMAT_VERSION + 1);
  await t.throwsAsync(startInstance({ REDIS_URL: redis.url }), { message: /format \d+.*Upgrade Shorthop/ });
});
