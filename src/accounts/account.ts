import { customAlphabet } from 'nanoid';
import type { AccountCaller } from '../platform/http/route.ts';

export interface ApiKey {
  id: string;
  name: string;
  hash: string;
  createdAt: number;
}

/** Stored as JSON just as it stands here, so the names are fixed. */
export interface Account {
  id: string;
  /** In lower case. */
  email: string;
  role: 'user' | 'admin';
  /** Who let it in: an admin, the OpenID provider, or the user alone by registering. */
  origin: 'admin' | 'oidc' | 'self';
  createdAt: number;
  /** Sessions carry this, so a new value ends them all. */
  epoch: string;
  keys: ApiKey[];
  passwordHash?: string;
  oidcSubject?: string;
  /** Ids of accounts that a restore merged into this one. Their API keys still start with them. */
  formerIds?: string[];
  disabled?: true;
  linksBlocked?: true;
}

export const newId = customAlphabet('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz', 8);

export function newAccount(
  fields: Pick<Account, 'email' | 'role' | 'origin' | 'passwordHash' | 'oidcSubject'>,
): Account {
  return { id: newId(), createdAt: Date.now(), epoch: newId(), keys: [], ...fields };
}

export const withPassword = (account: Account, passwordHash: string): Account => ({
  ...account,
  passwordHash,
  epoch: newId(),
});

/** Nobody checked the address of a self-registered account, so whoever proves it later starts with no one else inside. */
export const reclaimed = (account: Account, origin: Account['origin']): Account =>
  account.origin === 'self' ? { ...account, origin, passwordHash: undefined, keys: [], epoch: newId() } : account;

export const callerOf = ({ id, email, role, origin }: Account): AccountCaller => ({
  kind: 'account',
  id,
  email,
  role,
  trusted: role === 'admin' || origin !== 'self',
});
