import { LRUCache } from 'lru-cache';
import { nanoid } from 'nanoid';
import { digest } from '../platform/secrets.ts';
import { DAY, MINUTE, SECOND } from '../platform/time.ts';
import { newId, type Account, type ApiKey } from './account.ts';
import type { Signer } from './signer.ts';
import type { AccountStore } from './store.ts';

export const SESSION_MS = 7 * DAY;
const KEY_PREFIX = 'shk_';
const API_KEY = /^shk_([A-Za-z\d]{8})_[\w-]{32}$/;

interface Session {
  sub: string;
  jti: string;
  epoch: string;
  exp: number;
}

/** A key starts with its account's id, so checking one is a single read. */
export function newApiKey(accountId: string, name: string): { key: ApiKey; secret: string } {
  const secret = `${KEY_PREFIX}${accountId}_${nanoid(32)}`;
  return { secret, key: { id: newId(), name, hash: digest(secret), createdAt: Date.now() } };
}

export type Credentials = ReturnType<typeof createCredentials>;

/** Sessions and API keys. The account is read for every request, so any change to it holds everywhere at once. */
export function createCredentials(store: AccountStore, signer: Signer) {
  const notedKeys = new LRUCache<string, true>({ max: 1000, ttl: MINUTE });
  // Only the signature check is remembered.
  const verified = new LRUCache<string, Session>({ max: 1000 });

  async function sessionOf(token: string): Promise<Session | undefined> {
    const session = verified.get(token) ?? (await signer.verify<Session>('session', token));
    if (session) verified.set(token, session);
    return session && session.exp * SECOND > Date.now() ? session : undefined;
  }

  async function bySession(token: string): Promise<Account | undefined> {
    const session = await sessionOf(token);
    if (!session) return undefined;
    const [account, signedOut] = await Promise.all([store.get(session.sub), store.isSignedOut(session.jti)]);
    return account?.epoch === session.epoch && !signedOut ? account : undefined;
  }

  async function byKey(secret: string): Promise<Account | undefined> {
    const id = API_KEY.exec(secret)?.[1] ?? '';
    const account = (await store.get(id)) ?? (await store.getByFormerId(id));
    const hash = digest(secret);
    const key = account?.keys.find((candidate) => candidate.hash === hash);
    if (!account || !key) return undefined;
    if (!notedKeys.has(hash) && !account.disabled) {
      notedKeys.set(hash, true);
      await store.noteKeyUse(account.id, key.id, Date.now()).catch(() => {});
    }
    return account;
  }

  return {
    startSession: ({ id, epoch }: Account) => signer.sign('session', { sub: id, epoch, jti: nanoid(16) }, SESSION_MS),

    /** False if the token is not a session's. */
    async endSession(token: string): Promise<boolean> {
      const session = await sessionOf(token);
      if (session) await store.signOut(session.jti, session.exp * SECOND);
      return session !== undefined;
    },

    async accountOf(token: string): Promise<Account | undefined> {
      const account = await (token.startsWith(KEY_PREFIX) ? byKey(token) : bySession(token));
      return account?.disabled ? undefined : account;
    },
  };
}
