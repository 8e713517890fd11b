import { readFileSync } from 'node:fs';
import test from 'ava';
import { PROBLEM_CODES } from '../../dist/platform/problem.js';
import { parseSettings, settingsSchema } from '../../dist/platform/settings.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const pairsIn = (path, pattern) => Array.from(read(path).matchAll(pattern), ([, name, value = '']) => [name, value]);

test('the settings page, .env.example and the schema agree', (t) => {
  const example = pairsIn('.env.example', /^#([A-Z_]+)=(.*)$/gm);
  t.deepEqual(
    example.map(([name]) => name),
    Object.keys(settingsSchema.shape),
  );
  t.deepEqual(pairsIn('docs/settings.md', /^\| `([A-Z_]+)` +\| (?:`([^`]+)`)?/gm), example);
  t.deepEqual(parseSettings(Object.fromEntries(example)), parseSettings({}));
});

test('the API page lists every error code', (t) => {
  t.deepEqual([...new Set(read('docs/api.md').match(/ERR_\w+/g))].sort(), PROBLEM_CODES.toSorted());
});

test('the architecture page lists every dependency', (t) => {
  const page = read('docs/architecture.md');
  t.deepEqual(
    Object.keys(JSON.parse(read('package.json')).dependencies).filter((name) => !page.includes(`\`${name}\``)),
    [],
  );
});
