import { isAdmin, type Caller, type Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Allowance } from '../quotas/quotas.ts';
import type { Link } from './link.ts';

export function controls(caller: Caller, link: Link): boolean {
  if (caller.kind === 'manager') return caller.linkId === link.id && caller.code === link.code && !link.owner;
  return caller.kind === 'account' && (link.owner === caller.id || isAdmin(caller));
}

/** The quota that a caller's new links count against. Trusted accounts have none. */
export function creationAllowance(ctx: Context, caller: Caller): Allowance | undefined {
  if (caller.kind !== 'account') return { quota: 'QUOTA_CREATE', subject: ctx.state.client.id };
  return caller.trusted ? undefined : { quota: 'QUOTA_ACCOUNT_CREATE', subject: caller.id };
}

export function refuseIfBlocked(link: Link, caller: Caller): void {
  if (link.block && !isAdmin(caller))
    throw new Problem('ERR_FORBIDDEN', 'This link is blocked. Only an admin can change it.');
}
