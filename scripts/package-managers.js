import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONDA_PREFIX, OLDEST_REDIS, onPath } from './programs.js';

const outputOf = (command, ...args) =>
  spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } }).stdout ?? '';

/** The major version that apt would install, or NaN. */
const aptVersion = (name) => Number(/Candidate: (?:\d+:)?(\d+)/.exec(outputOf('apt-cache', 'policy', name))?.[1]);

const conda = (program) => ({
  program,
  install: ['create', '--yes', '--quiet', '--prefix', CONDA_PREFIX, '--override-channels', '--channel', 'conda-forge'],
  redis: [`redis-server>=${OLDEST_REDIS}`],
  prepare() {
    mkdirSync(dirname(CONDA_PREFIX), { recursive: true });
    writeFileSync(join(dirname(CONDA_PREFIX), '.gitignore'), '*\n');
  },
});

// Those that need no root come first. Each need lists packages to try in turn; none starts a service.
const MANAGERS = [
  ...[process.env.MAMBA_EXE || 'micromamba', 'mamba', 'conda'].map(conda),
  {
    program: 'brew',
    install: ['install'],
    redis: ['redis'],
    wrk: ['wrk'],
    chromium: process.platform === 'darwin' ? ['google-chrome'] : [],
  },
  {
    program: 'apt-get',
    needsRoot: true,
    refresh: ['update', '-qq'],
    install: ['install', '-y', '-qq', '--no-install-recommends'],
    redis: ['redis-tools', 'valkey-tools'],
    chromium: ['chromium', 'chromium-browser'],
    wrk: ['wrk'],
    ps: ['procps'],
    versionOf: aptVersion,
  },
  {
    program: 'dnf',
    needsRoot: true,
    install: ['install', '-y'],
    redis: ['valkey', 'redis'],
    chromium: ['chromium'],
    ps: ['procps-ng'],
  },
  { program: 'zypper', needsRoot: true, install: ['install', '-y'], redis: ['redis'], chromium: ['chromium'] },
  { program: 'pacman', needsRoot: true, install: ['-S', '--noconfirm'], redis: ['valkey'], chromium: ['chromium'] },
  { program: 'apk', needsRoot: true, install: ['add'], redis: ['redis'], chromium: ['chromium'], wrk: ['wrk'] },
];

const shown = (words) => words.map((word) => (/^[\w./=-]+$/.test(word) ? word : `'${word}'`)).join(' ');

function run(words) {
  console.error(`  ${shown(words)}`);
  const env = { DEBIAN_FRONTEND: 'noninteractive', ...process.env };
  spawnSync(words[0], words.slice(1), { stdio: 'inherit', env });
}

/** Leaves out what is known to be too old. A manager that knows none of the packages may only lack its lists. */
function worthTrying(manager, need) {
  const versions = manager[need].map((name) => manager.versionOf?.(name));
  if (!versions.some(Boolean)) return manager[need];
  return manager[need].filter((_, at) => versions[at] >= (need === 'redis' ? OLDEST_REDIS : 0));
}

/** In a terminal, sudo can ask for a password. */
const canSudo = () =>
  onPath('sudo').length > 0 && (process.stdin.isTTY || spawnSync('sudo', ['-n', 'true']).status === 0);

/**
 * Installs `need` with the first package manager that has it, until `find` gives its path.
 * Gives that as `path`, or else as `command` what the user could run, if anything.
 */
export function install(need, find) {
  let command;
  for (const manager of MANAGERS.filter((each) => each[need]?.length > 0 && onPath(each.program).length > 0)) {
    const sudo = manager.needsRoot && process.getuid() !== 0 ? ['sudo'] : [];
    const call = (...args) => [...sudo, manager.program, ...args];

    if (sudo.length > 0 && !canSudo()) {
      const [name] = worthTrying(manager, need);
      const steps = [manager.refresh, [...manager.install, name]].filter(Boolean);
      if (name) command ??= steps.map((args) => shown(call(...args))).join(' && ');
      continue;
    }
    manager.prepare?.();
    if (manager.refresh) run(call(...manager.refresh));
    for (const name of worthTrying(manager, need)) {
      run(call(...manager.install, name));
      const path = find();
      if (path) return { path };
    }
  }
  return { command };
}
