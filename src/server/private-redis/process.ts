import { spawn, spawnSync } from 'node:child_process';
import type { Server } from 'node:net';
import { StartError } from '../../platform/problem.ts';
import { SECOND } from '../../platform/time.ts';
import { OLDEST_REDIS } from '../redis-safety.ts';
import { REDIS_SOCKET, type Folder } from './folder.ts';

// Ctrl-C reaches the whole process group, and Redis would stop before the last clicks are in. Where `env` cannot
// shield it (macOS), it does stop, with its file complete, and is started again for them.
const SHIELD = ['env', '--block-signal=INT'];

// Its input ends when this process does, even by `kill -9`.
const END_WITH_PARENT = 'trap "" HUP INT TERM; read _; kill "$0"';

const STOP_MS = 10 * SECOND;

const descriptorOf = (server: Server) => (server as Server & { _handle: { fd: number } })._handle.fd;

export interface RedisProcess {
  /** Gives the last that it printed. */
  ended: Promise<string>;
  stop(): void;
}

/** The words that run a Redis or Valkey from PATH. */
export function findRedisCommand(): string[] {
  const plain = [['redis-server'], ['valkey-server']];
  const found = [...plain.map((words) => [...SHIELD, ...words]), ...plain].find(([program, ...args]) => {
    const { stdout } = spawnSync(program!, [...args, '--version'], { encoding: 'utf8' });
    return Number(/ v=(\d+)\./.exec(stdout ?? '')?.[1]) >= OLDEST_REDIS;
  });
  if (found) return found;
  throw new StartError(
    `There is no redis-server or valkey-server ${OLDEST_REDIS}.0 or later on PATH. Install one, or set REDIS_URL.`,
  );
}

export function spawnRedis(command: string[], folder: Folder, fsync: string, filesLock: Server): RedisProcess {
  const options = {
    port: '0',
    // Relative to the working folder, so that the length of that folder's path does not matter.
    unixsocket: REDIS_SOCKET,
    unixsocketperm: '700',
    appendonly: 'yes',
    appendfsync: fsync,
    save: '',
    'maxmemory-policy': 'noeviction',
    loglevel: 'warning',
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const child = spawn(command[0]!, [...command.slice(1), ...args], {
    cwd: folder.path,
    // Redis refuses to start under a locale that is not installed.
    env: { ...process.env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe', descriptorOf(filesLock)],
  });
  const watcher = spawn('/bin/sh', ['-c', END_WITH_PARENT, `${child.pid}`], { stdio: ['pipe', 'ignore', 'ignore'] });

  let output = '';
  const note = (text: unknown) => (output = `${output}${String(text)}`.slice(-2000));
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', note);
  watcher.on('error', note);
  const ended = new Promise<string>((resolve) => {
    child.on('error', note).on('exit', () => watcher.kill('SIGKILL'));
    child.on('close', () => resolve(output.trim().split('\n').slice(-3).join('\n')));
  });
  function stop() {
    child.kill('SIGTERM');
    // All that it acknowledged is in its file already.
    setTimeout(() => child.kill('SIGKILL'), STOP_MS).unref();
  }
  return { ended, stop };
}
