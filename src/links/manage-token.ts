import { nanoid } from 'nanoid';
import type { Caller } from '../platform/http/route.ts';
import { digest } from '../platform/secrets.ts';
import type { LinkStore } from './store.ts';

export const MANAGE_TOKEN_PREFIX = 'shm_';
const SECRET_LENGTH = 24;

/** The token ends with its link's code, so it can be checked on any route with no index of tokens. */
export const newManageToken = (code: string): string =>
  MANAGE_TOKEN_PREFIX + nanoid(SECRET_LENGTH) + Buffer.from(code).toString('base64url');
export const hashManageToken = (token: string): string => digest(token, 16);

export async function managerOf(store: LinkStore, token: string): Promise<Caller | undefined> {
  const code = Buffer.from(token.slice(MANAGE_TOKEN_PREFIX.length + SECRET_LENGTH), 'base64url').toString();
  const link = await store.find('', code);
  return link?.tokenHash === hashManageToken(token) ? { kind: 'manager', linkId: link.id, code: link.code } : undefined;
}
