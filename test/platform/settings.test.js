import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { parseSettings } from '../../dist/platform/settings.js';
import { scratchDir } from '../support/processes.js';
import { BIN, startShorthop } from '../support/shorthop.js';

/** Runs a command that loads the settings, in a folder with this `.env`. */
function runWith(content, env) {
  const [cwd, home] = [scratchDir(), scratchDir()];
  if (content) writeFileSync(join(cwd, '.env'), content);
  else mkdirSync(join(cwd, '.env'));
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home, ...env }, encoding: 'utf8' };
  return { home, ...spawnSync(process.execPath, [BIN, 'admin', 'list-users'], options) };
}

test('a .env that would be misread stops the start', (t) => {
  t.regex(runWith(undefined).stderr, /Cannot read \.env \(EISDIR\)/);
  t.regex(runWith(Buffer.from('\ufeffPORT=1', 'utf16le')).stderr, /not UTF-8/);
  t.regex(runWith('ADMIN_PASSWORD=longsecret#2027').stderr, /ADMIN_PASSWORD in \.env has a "#"/);
  t.regex(runWith('DATA_DIR=$HOME/data').stderr, /DATA_DIR must be a path with no variable/);
});

test('.env holds where the environment has an empty value, and ~ is the home folder', (t) => {
  const file = 'DATA_DIR=~/links # a comment\nMETRICS_TOKEN="a#b"\nPORT=none\n#JWT_SECRET=a#b';
  const { home, status, stderr } = runWith(file, { DATA_DIR: '', PORT: '3000' });
  t.is(status, 0, stderr);
  t.true(existsSync(join(home, 'links')));
});

test('a value that could never work is refused', (t) => {
  for (const [name, value] of [
    ['ALLOWED_ORIGINS', 'https://*.example.com'],
    ['TRUSTED_PROXIES', '::ffff:127.0.0.1'],
    ['ADMIN_PASSWORD', 'x'.repeat(257)],
  ])
    t.throws(() => parseSettings({ ADMIN_EMAIL: 'a@example.com', [name]: value }), {
      message: RegExp(`^${name} must be`),
    });
});

test('an origin is allowed however it is spelt', async (t) => {
  const app = await startShorthop({ ALLOWED_ORIGINS: 'https://App.Example.com:443/' });
  const origin = 'https://app.example.com';
  t.is((await app.get('/instance', { headers: { origin } })).headers['access-control-allow-origin'], origin);
});
