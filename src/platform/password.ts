import { randomBytes, scrypt } from 'node:crypto';
import { Problem } from './problem.ts';
import { sameSecret } from './secrets.ts';

const SCHEME = 'scrypt1';
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 2 ** 20 };
const MAX_WAITING = 32;

export const PASSWORD_HASH = new RegExp(`^${SCHEME}\\$[\\w-]{22}\\$[\\w-]{43}$`);

// One at a time in each process: a hash takes a core and 32 MB, which a flood of guesses must not multiply.
let last: Promise<unknown> = Promise.resolve();
let waiting = 0;

async function stretch(password: string, salt: string): Promise<string> {
  if (waiting >= MAX_WAITING) throw new Problem('ERR_OVERLOADED', 'Too many passwords are being checked. Try again.');
  waiting++;
  const work = last.then(
    () =>
      new Promise<Buffer>((resolve, reject) =>
        scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
      ),
  );
  last = work.catch(() => {}).then(() => waiting--);
  return `${SCHEME}$${salt}$${(await work).toString('base64url')}`;
}

export const hashPassword = (password: string): Promise<string> =>
  stretch(password, randomBytes(16).toString('base64url'));

/** Takes as long with no hash as with one, so that timing does not tell whether an account exists. */
export async function verifyPassword(password: string, stored = ''): Promise<boolean> {
  return sameSecret(await stretch(password, stored.split('$')[1] ?? ''), stored);
}
