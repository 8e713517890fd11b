import { nanoid } from 'nanoid';
import { isAdmin, type Caller, type Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import { digest } from '../platform/secrets.ts';
import type { Settings } from '../platform/settings.ts';
import type { Allowance } from '../quotas/quotas.ts';
import { normalHost } from './domains.ts';
import { isPrivateHost } from './hosts.ts';
import type { Link } from './link.ts';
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

export function controls(caller: Caller, link: Link): boolean {
  if (caller.kind === 'manager') return caller.linkId === link.id && caller.code === link.code && !link.owner;
  return caller.kind === 'account' && (link.owner === caller.id || isAdmin(caller));
}

/** The quota that a caller's new links count against. Trusted accounts have none. */
export function creationAllowance(ctx: Context, caller: Caller): Allowance | undefined {
  if (caller.kind !== 'account') return { quota: 'QUOTA_CREATE', subject: ctx.state.client.id };
  return caller.trusted ? undefined : { quota: 'QUOTA_ACCOUNT_CREATE', subject: caller.id };
}

/** Without BASE_URL, short URLs say `localhost`, which is no use to someone who came by a public name. */
export function requireBaseUrl(ctx: Context, settings: Settings): void {
  if (settings.BASE_URL) return;
  const { host = '', 'x-forwarded-host': forwarded } = ctx.req.headers;
  const isPublic = (name: string) =>
    !/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(name) && !isPrivateHost(normalHost(name)?.replace(/:\d+$/, '') ?? '');
  if (isPublic(host) || (typeof forwarded === 'string' && isPublic(forwarded))) {
    throw new Problem(
      'ERR_BASE_URL_UNSET',
      'Set BASE_URL on the server to its public address; short URLs are built from it.',
    );
  }
}

export function refuseIfBlocked(link: Link, caller: Caller): void {
  if (link.block && !isAdmin(caller))
    throw new Problem('ERR_FORBIDDEN', 'This link is blocked. Only an admin can change it.');
}
