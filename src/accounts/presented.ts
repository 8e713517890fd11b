import type { Context } from '../platform/http/route.ts';
import { verifyPassword } from '../platform/password.ts';
import { Problem } from '../platform/problem.ts';
import type { Quotas } from '../quotas/quotas.ts';
import type { Account } from './account.ts';
import { SESSION_COOKIE } from './cookies.ts';

/** The token that a request carries. A malformed Authorization header gives one that matches nothing. */
export function presentedToken(ctx: Context): { token: string; inCookie: boolean } | undefined {
  const { authorization, cookie } = ctx.req.headers;
  if (authorization) return { token: /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '', inCookie: false };
  const token = cookie && ctx.cookies.get(SESSION_COOKIE);
  return token ? { token, inCookie: true } : undefined;
}

/** Asks for the password again before a change that a stolen token must not be enough for. */
export async function confirmPassword(
  ctx: Context,
  quotas: Quotas,
  account: Account,
  password: string,
  field: string,
): Promise<void> {
  if (await quotas.guess(ctx, account.email, () => verifyPassword(password, account.passwordHash, ctx.state.client.id)))
    return;
  throw new Problem('ERR_FORBIDDEN', 'That password is wrong.', { field });
}
