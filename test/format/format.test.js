import { readFileSync } from 'node:fs';
import test from 'ava';
import { FORMAT_VERSION } from '../../dist/platform/redis/format-version.js';
import { startRedisServer } from '../support/redis.js';
import { startInstance } from '../support/shorthop.js';
import { answerTo, SAMPLE_SETTINGS } from './requests.js';

for (let version = 1; version <= FORMAT_VERSION; version++) {
  test(`what was stored in format ${version} opens whole`, async (t) => {
    const { commands, exchanges } = JSON.parse(readFileSync(new URL(`v${version}.json`, import.meta.url), 'utf8'));
    const redis = await startRedisServer();
    for (const command of commands) await redis.command(...command);
    const app = await startInstance({ ...SAMPLE_SETTINGS, REDIS_URL: redis.url });
    // Later releases may say more, and never less.
    for (const { request, answer } of exchanges) t.like(await answerTo(app, request), answer, request.path);
    t.truthy(await app.signIn('user@example.com'));
  });
}

test('data in a later format is refused', async (t) => {
  const redis = await startRedisServer();
  await redis.command('SET', 'format', FORMAT_VERSION + 1);
  await t.throwsAsync(startInstance({ REDIS_URL: redis.url }), { message: /format \d+.*Upgrade Shorthop/ });
});
