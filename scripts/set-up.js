// Provides what its arguments name, skipping what is there already. It runs before any dependency is installed.
import { realpathSync, rmSync, symlinkSync } from 'node:fs';
import { ensureBuild, ensureDependencies, hasDependencies } from './checkout.js';
import { install } from './package-managers.js';
import { findChromium, findRedis, OLDEST_REDIS, onPath } from './programs.js';

// npm and npx put this folder first on PATH.
const REDIS_LINK = 'node_modules/.bin/redis-server';

function obtain(need, find, title, advice) {
  const found = find();
  if (found) return found;
  console.error(`${title} is missing. Trying this machine's package managers…`);
  const { path, command } = install(need, find);
  if (path) return path;
  throw new Error(command ? `Installing it needs root. Run this, then try again:\n  ${command}` : advice);
}

const ensureProgram = (name) => obtain(name, () => onPath(name)[0], name, `Install ${name}, then try again.`);

function ensureRedis() {
  const advice = `None of them could install it. Get micromamba, which needs no root, then try again in a new shell:
  bash <(curl -L https://micro.mamba.pm/install.sh)`;
  const path = obtain('redis', findRedis, `Redis ${OLDEST_REDIS}.0 or later`, advice);
  if (path === onPath('redis-server')[0]) return;
  const target = realpathSync(path);
  rmSync(REDIS_LINK, { force: true });
  symlinkSync(target, REDIS_LINK);
}

/** npm runs this on every pack, and every install in or from the checkout. A production install asks for no build. */
function preparePackage() {
  const { npm_command, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: fromGit } = process.env;
  if (fromGit && npm_config_global && !npm_config_install_links) {
    throw new Error('Add --install-links. Without it, npm links a global git install to a clone that it then deletes.');
  }
  if (/^(pack|publish)$/.test(npm_command) || npm_config_global || hasDependencies({ dev: true })) ensureBuild();
}

const STEPS = {
  serve: async () => {
    ensureBuild();
    ensureDependencies({ dev: false });
    (await import('dotenv')).config({ quiet: true });
    if (!process.env.REDIS_URL) ensureRedis();
  },
  develop: () => {
    ensureDependencies({ dev: true });
    ensureBuild();
    ensureRedis();
  },
  browser: () =>
    obtain('chromium', findChromium, 'Chromium', 'Install Chromium or Chrome, or set CHROMIUM_PATH to its program.'),
  ps: () => ensureProgram('ps'),
  wrk: () => ensureProgram('wrk'),
  package: preparePackage,
};

try {
  for (const name of process.argv.slice(2)) await STEPS[name]();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
