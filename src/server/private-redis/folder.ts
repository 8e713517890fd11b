import { chmodSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { lutimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { StartError } from '../../platform/problem.ts';
import { HOUR } from '../../platform/time.ts';

// A socket's whole path may have 103 bytes on macOS and 107 on Linux. This leaves room for its name.
const MAX_FOLDER_BYTES = 80;

export const REDIS_SOCKET = 'redis.sock';

export interface Folder {
  path: string;
  /** Where to bind or reach the socket of this name in the folder. */
  socket(name: string): string;
}

/** A short way into a folder, for as long as this process lives. */
function shortcutTo(path: string): string {
  // Not the user's own temporary folder, whose path can be long as well.
  const link = join(mkdtempSync('/tmp/shorthop-'), 'd');
  symlinkSync(path, link);
  process.on('exit', () => rmSync(dirname(link), { recursive: true, force: true }));
  // Systems clear out of /tmp what has not been touched for days.
  setInterval(() => void lutimes(link, new Date(), new Date()).catch(() => {}), HOUR).unref();
  return link;
}

/** The folder of the private Redis's files, closed to other users, as its socket asks for no password. */
export function openFolder(dataDir: string): Folder {
  const path = join(dataDir, 'redis');
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    chmodSync(path, 0o700);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new StartError(`Cannot keep data in ${dataDir} (${code}). Set DATA_DIR to this user's folder, or REDIS_URL.`);
  }
  // Root gets this far, and would leave files that their owner cannot open.
  const { uid } = statSync(path);
  if (uid !== process.getuid!()) {
    throw new StartError(`The data in ${dataDir} belongs to user ${uid}. Run this as that user, or change DATA_DIR.`);
  }
  const short = Buffer.byteLength(path) <= MAX_FOLDER_BYTES ? path : shortcutTo(path);
  return { path, socket: (name) => join(short, name) };
}
