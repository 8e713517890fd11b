import { existsSync, readdirSync, rmSync } from 'node:fs';
import type { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { nanoid } from 'nanoid';
import { StartError } from '../../platform/problem.ts';
import { SECOND } from '../../platform/time.ts';
import { REDIS_SOCKET, type Folder } from './folder.ts';
import { reach, signOfLife, tell } from './sockets.ts';

// Both locks are sockets. Node has no file locks, and a process id in a file can come to mean another process.
const CLAIM = /^(serve|admin)-.+\.lock$/;
const FILES_LOCK = 'files.lock';
const LEFTOVER_MS = 30 * SECOND;

/** The command that wants the folder. */
export type Claimant = 'serve' | 'admin';

async function rivalOf(folder: Folder, own: string): Promise<Claimant | undefined> {
  for (const name of readdirSync(folder.path)) {
    const claimant = CLAIM.exec(name)?.[1] as Claimant | undefined;
    if (!claimant || name === own) continue;
    const alive = await reach(folder.socket(name));
    alive?.destroy();
    if (alive) return claimant;
    rmSync(folder.socket(name), { force: true });
  }
  return undefined;
}

/**
 * Gives the right to run Redis in the folder, until `claim` is closed, or else names a rival for it. Each announces
 * itself before it looks for others, so of two that come at once, at least one sees the other and stands back.
 */
export async function claimFolder(folder: Folder, claimant: Claimant): Promise<{ claim?: Server; rival?: Claimant }> {
  const name = `${claimant}-${nanoid(10)}.lock`;
  const claim = await signOfLife(folder.socket(name));
  const rival = await rivalOf(folder, name);
  // A rival that looked between the socket's binding and its listening took it for dead, and removed it.
  if (!rival && existsSync(folder.socket(name))) return { claim };
  claim.close();
  return { rival };
}

/**
 * For the holder of the claim. Ends any Redis that an earlier holder left, and gives the lock for the next to inherit:
 * held from its first instant to its last, it shows a Redis that is not yet, or no longer, listening.
 */
export async function lockFiles(folder: Folder): Promise<Server> {
  // Nobody accepts this connection, so it stays open until the lock is gone.
  const leftover = (await reach(folder.socket(FILES_LOCK)))?.resume();
  const deadline = Date.now() + LEFTOVER_MS;
  while (leftover && !leftover.destroyed) {
    if (Date.now() > deadline) {
      throw new StartError(`A Redis from an earlier run still holds ${folder.path} and does not stop. End it first.`);
    }
    await tell(folder.socket(REDIS_SOCKET), 'SHUTDOWN');
    await sleep(20);
  }
  rmSync(folder.socket(FILES_LOCK), { force: true });
  return signOfLife(folder.socket(FILES_LOCK));
}
