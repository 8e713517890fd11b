import { isAdmin, type AccountCaller, type Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import { MINUTE } from '../platform/time.ts';

const MAX_PLACES = 8;
const MAX_FOR_ONE = 4;
const STALLED_MS = 2 * MINUTE;

/**
 * Bounds the imports and exports under way in this process, as each holds memory and perhaps a file. A place is held
 * until the reply ends. Others cannot crowd out an admin's backup.
 */
export function createPlaces() {
  const holders: string[] = [];

  return function takePlace(ctx: Context, caller: AccountCaller): void {
    const own = holders.filter((id) => id === caller.id).length;
    if (own >= MAX_FOR_ONE || (holders.length >= MAX_PLACES && !isAdmin(caller)) || ctx.res.closed)
      throw new Problem('ERR_OVERLOADED', 'Too many imports and exports are under way. Try again when one has ended.');
    holders.push(caller.id);
    ctx.res.once('close', () => holders.splice(holders.indexOf(caller.id), 1));
    // Silence while the client should be sending or reading; an import at work is silent too, and may go on.
    ctx.res.setTimeout(STALLED_MS, () => {
      if (!ctx.req.complete || ctx.res.writableNeedDrain) ctx.res.destroy();
    });
  };
}
