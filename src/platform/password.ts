import { randomBytes, scrypt } from 'node:crypto';
import { sameSecret } from './secrets.ts';
import { createTurns } from './turns.ts';

const SCHEME = 'scrypt1';
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 2 ** 20 };
const MAX_CLIENTS = 64;
const MAX_FOR_ONE = 32;

export const PASSWORD_HASH = new RegExp(`^${SCHEME}\\$[\\w-]{22}\\$[\\w-]{43}$`);

const derive = (password: string, salt: string) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );

// One at a time in each process: a hash takes a core and 32 MB, which a flood of guesses must not multiply. Each client
// has one place in that line and queues behind it, so that none can hold up the others.
const inLine = createTurns(MAX_CLIENTS);
const inOwnTurn = createTurns(MAX_FOR_ONE);

async function stretch(password: string, salt: string, client: string): Promise<string> {
  const key = await inOwnTurn(client, () => inLine('', () => derive(password, salt)));
  return `${SCHEME}$${salt}$${key.toString('base64url')}`;
}

export const hashPassword = (password: string): Promise<string> =>
  stretch(password, randomBytes(16).toString('base64url'), '');

/** Takes as long with no hash as with one, so that timing does not tell whether an account exists. */
export async function verifyPassword(password: string, stored: string | undefined, client: string): Promise<boolean> {
  return sameSecret(await stretch(password, stored?.split('$')[1] ?? '', client), stored ?? '');
}
