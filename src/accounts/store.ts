import { nanoid } from 'nanoid';
import { Problem } from '../platform/problem.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { digest } from '../platform/secrets.ts';
import { DAY } from '../platform/time.ts';
import type { Account } from './account.ts';

const swapScript = loadScript(import.meta.url, 'swap');

// One hash slot, so that the rules that span accounts hold in one script.
const accountKey = (id: string) => `a:{accounts}:${id}`;
const DIRECTORY = 'a:{accounts}';
const ADMINS = 'admins:{accounts}';
const forwardKey = (formerId: string) => `former:${formerId}`;
const SIGNING_KEY = 'signing-key';
const keyUseKey = (id: string) => `key-use:${id}`;
const signedOutKey = (sessionId: string) => `signed-out:${sessionId}`;
const setupKey = (token: string) => `setup:${digest(token)}`;

const REFUSALS: Record<string, () => Problem> = {
  'email-taken': () =>
    new Problem('ERR_EMAIL_TAKEN', 'There is already an account with this e-mail address.', { field: 'email' }),
  'last-admin': () => new Problem('ERR_LAST_ADMIN', 'This is the last admin. Make another admin first.'),
  'not-first': () => new Problem('ERR_CONFLICT', 'There is already an admin. Sign in instead.'),
};

export const noSuchUser = (): Problem => new Problem('ERR_NOT_FOUND', 'There is no such user.');

const parse = (json: string | null) => (json ? (JSON.parse(json) as Account) : undefined);
const idIn = (member: string) => member.slice(member.lastIndexOf(' ') + 1);

export type AccountStore = ReturnType<typeof createAccountStore>;

export function createAccountStore(redis: Redis, writes: Redis) {
  const read = (id: string) => redis.send<string | null>('GET', accountKey(id));

  async function swap(
    was: string,
    next: Account | undefined,
    { id, email }: Account,
    asFirstAdmin: boolean,
  ): Promise<boolean> {
    const isAdmin = next?.role === 'admin' && !next.disabled;
    const args = [was, next ? JSON.stringify(next) : '', id, email, Number(isAdmin), Number(asFirstAdmin)];
    const result = await writes.run<string>(swapScript, [accountKey(id), DIRECTORY, ADMINS], args);
    if (REFUSALS[result]) throw REFUSALS[result]();
    return result === 'ok';
  }

  /** `change` runs again if another writer got in first. */
  async function update<Next extends Account | undefined>(
    id: string,
    change: (account: Account) => Next,
    asFirstAdmin = false,
  ): Promise<Next> {
    for (;;) {
      const was = await read(id);
      if (!was) throw noSuchUser();
      const account = parse(was)!;
      const next = change(account);
      if (await swap(was, next, account, asFirstAdmin)) return next;
    }
  }

  return {
    update,
    get: async (id: string) => parse(await read(id)),
    forward: (formerId: string, id: string) => writes.send('SET', forwardKey(formerId), id),
    getByFormerId: async (formerId: string) =>
      parse(await read((await redis.send<string | null>('GET', forwardKey(formerId))) ?? '')),
    hasAdmin: async () => (await redis.send<number>('SCARD', ADMINS)) > 0,

    async findByEmail(email: string): Promise<Account | undefined> {
      const [member] = await redis.send<string[]>('ZRANGEBYLEX', DIRECTORY, `[${email} `, `(${email}!`, 'LIMIT', 0, 1);
      return parse(await read(member ? idIn(member) : ''));
    },

    /** In order of e-mail address, from those that start with `prefix`. The cursor is the last address of a page. */
    async list(limit: number, after?: string, prefix = ''): Promise<{ accounts: Account[]; cursor: string | null }> {
      const from = after ? `(${after}!` : `[${prefix}`;
      const members = await redis.send<string[]>(
        'ZRANGEBYLEX',
        DIRECTORY,
        from,
        `(${prefix}\u{10ffff}`,
        'LIMIT',
        0,
        limit + 1,
      );
      const page = members.slice(0, limit);
      const accounts = (await redis.getMany(page.map((member) => accountKey(idIn(member))))).flatMap(
        (json) => parse(json) ?? [],
      );
      return { accounts, cursor: members.length > limit ? page.at(-1)!.split(' ')[0]! : null };
    },

    async add(account: Account, asFirstAdmin = false): Promise<Account> {
      if (await swap('', account, account, asFirstAdmin)) return account;
      throw new Problem('ERR_CONFLICT', 'There is already an account with this id.');
    },

    async remove(id: string): Promise<void> {
      await update(id, () => undefined);
      await redis.send('DEL', keyUseKey(id));
    },

    noteKeyUse: (id: string, keyId: string, at: number) => redis.send('HSET', keyUseKey(id), keyId, at),
    forgetKeyUse: (id: string, keyId: string) => redis.send('HDEL', keyUseKey(id), keyId),
    async keyUses({ id, keys }: Account): Promise<(number | undefined)[]> {
      const uses =
        keys.length > 0
          ? await redis.send<(string | null)[]>('HMGET', keyUseKey(id), ...keys.map((key) => key.id))
          : [];
      return uses.map((at) => Number(at) || undefined);
    },

    signOut: (sessionId: string, until: number) => writes.send('SET', signedOutKey(sessionId), 1, 'PXAT', until),
    isSignedOut: async (sessionId: string) => (await redis.send<number>('EXISTS', signedOutKey(sessionId))) === 1,

    async signingKey(): Promise<string> {
      const fresh = nanoid(43);
      return (
        (await redis.send<string | null>('GET', SIGNING_KEY)) ??
        (await writes.send<string | null>('SET', SIGNING_KEY, fresh, 'NX', 'GET')) ??
        fresh
      );
    },

    async issueSetupToken(): Promise<string> {
      const token = nanoid(32);
      await writes.send('SET', setupKey(token), 1, 'PX', DAY);
      return token;
    },
    isSetupToken: async (token: string) => (await redis.send<number>('EXISTS', setupKey(token))) === 1,
  };
}
