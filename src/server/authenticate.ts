import { callerOf } from '../accounts/account.ts';
import { SESSION_COOKIE, setCookie } from '../accounts/cookies.ts';
import type { Credentials } from '../accounts/credentials.ts';
import { presentedToken } from '../accounts/presented.ts';
import { MANAGE_TOKEN_PREFIX, managerOf } from '../links/manage-token.ts';
import type { LinkStore } from '../links/store.ts';
import { isCrossSite } from '../platform/http/origin.ts';
import type { Access, AccountCaller, Caller, Context, RequestState } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';

export const STRANGER: Caller = { kind: 'stranger' };

/** Gives undefined for a credential that is bad, expired or revoked. */
export type Authenticate = (ctx: Context) => Promise<Caller | undefined> | Caller;

export function createAuthenticate(settings: Settings, credentials: Credentials, linkStore: LinkStore): Authenticate {
  async function callerFor(ctx: Context, token: string, inCookie: boolean) {
    if (inCookie && ctx.method !== 'GET' && ctx.method !== 'HEAD' && isCrossSite(ctx, settings.baseUrl)) {
      throw new Problem('ERR_FORBIDDEN', "Another site's page cannot act with your session.");
    }
    if (token.startsWith(MANAGE_TOKEN_PREFIX)) return managerOf(linkStore, token);
    const account = await credentials.accountOf(token);
    if (!account && inCookie) setCookie(ctx, settings, SESSION_COOKIE, '', 0);
    return account && callerOf(account);
  }

  return (ctx) => {
    const presented = presentedToken(ctx);
    return presented ? callerFor(ctx, presented.token, presented.inCookie) : STRANGER;
  };
}

export function authorize(caller: Caller | undefined, access: Access): asserts caller is Caller {
  if (!caller) throw new Problem('ERR_UNAUTHORIZED', 'This token is wrong, expired or revoked.');
  if (access === 'open' || access === 'anyone') return;
  if (caller.kind === 'stranger') throw new Problem('ERR_UNAUTHORIZED', 'Send a token as Authorization: Bearer.');
  if (access === 'credential') return;
  if (caller.kind === 'manager')
    throw new Problem('ERR_FORBIDDEN', 'A manage token only reads and deletes its link. This needs an account.');
  if (access === 'admin' && caller.role !== 'admin') throw new Problem('ERR_FORBIDDEN', 'This needs an admin.');
}

/** Shorter than the wait before a sweep, so that nothing is stored behind one. */
const CONFIRMED_MS = 200;

export function callerConfirmer(
  ctx: Context,
  caller: AccountCaller,
  authenticate: Authenticate,
): RequestState['confirmCaller'] {
  let confirmedAt = performance.now();
  let confirming: Promise<void> | undefined;

  async function confirm() {
    const askedAt = performance.now();
    const current = await authenticate(ctx);
    if (current?.kind !== 'account' || current.role !== caller.role)
      throw new Problem('ERR_UNAUTHORIZED', 'This token was revoked while the request was under way.');
    confirmedAt = askedAt;
    confirming = undefined;
  }

  return () => (performance.now() - confirmedAt < CONFIRMED_MS ? undefined : (confirming ??= confirm()));
}
