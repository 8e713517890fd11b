import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_INPUTS = ['package-lock.json', 'tsconfig.json', 'scripts/build.js'];
// In dist, which a build empties first, so that a build that fails leaves none.
const BUILD_STAMP = 'dist/.sources';

const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const packagesIn = (lockFile) => JSON.parse(textOf(lockFile) || '{}').packages ?? {};

function run(doing, command, ...args) {
  console.error(`${doing}…`);
  // To standard error, as the output of `npm pack` is read by programs.
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${doing} failed.`);
}

/** Goes by npm's own record of what it installed, so an install by hand counts too. */
export function hasDependencies({ dev }) {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, locked]) => !path || locked.optional || (locked.dev && !dev) || installed[path]?.version === locked.version,
  );
}

export function ensureDependencies({ dev }) {
  if (hasDependencies({ dev })) return;
  // With scripts, `prepare` would start this set-up again. No dependency needs one.
  const options = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--global=false', '--dry-run=false'];
  run('Installing dependencies', 'npm', 'ci', ...options);
}

function digestOfSources() {
  const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
  const hash = createHash('sha256');
  for (const path of [...BUILD_INPUTS, ...sources.sort()]) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`${path}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

export function ensureBuild() {
  const digest = digestOfSources();
  if (textOf(BUILD_STAMP) === digest) return;
  ensureDependencies({ dev: true });
  run('Building', process.execPath, 'scripts/build.js');
  writeFileSync(BUILD_STAMP, digest);
}
