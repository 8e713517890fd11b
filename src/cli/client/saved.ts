import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const OWNER_ONLY = { mode: 0o600 };

export interface Logins {
  /** The server of the last login. */
  current?: string;
  /** `keyId` is there for a key that `login` made. */
  servers: Record<string, { token: string; keyId?: string }>;
}

export interface ManageToken {
  server: string;
  code: string;
  host: string;
  token: string;
}

function pathOf(name: string): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'shorthop', name);
}

function read(name: string): string {
  try {
    return readFileSync(pathOf(name), 'utf8');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return '';
    throw error;
  }
}

function writablePathOf(name: string): string {
  mkdirSync(dirname(pathOf(name)), { recursive: true, mode: 0o700 });
  return pathOf(name);
}

export function readLogins(): Logins {
  const json = read('logins.json');
  try {
    return { servers: {}, ...(JSON.parse(json || '{}') as Partial<Logins>) };
  } catch {
    throw new Error(`${pathOf('logins.json')} is damaged. Delete it and log in again.`);
  }
}

export function saveLogins(logins: Logins): void {
  const path = writablePathOf('logins.json');
  writeFileSync(`${path}.${process.pid}`, `${JSON.stringify(logins, null, 2)}\n`, OWNER_ONLY);
  renameSync(`${path}.${process.pid}`, path);
}

/** Appended, so that commands running side by side lose none. */
export function saveManageToken({ server, code, host, token }: ManageToken): void {
  appendFileSync(writablePathOf('manage-tokens.tsv'), `${[server, code, host, token].join('\t')}\n`, OWNER_ONLY);
}

/** Newest first, as an alias can be used again. */
export function manageTokensFor(server: string): ManageToken[] {
  return read('manage-tokens.tsv')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter((cells) => cells[0] === server && cells.length === 4)
    .map(([, code, host, token]) => ({ server, code: code!, host: host!, token: token! }))
    .reverse();
}
