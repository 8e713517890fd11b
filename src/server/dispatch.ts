import type { Domains } from '../links/domains.ts';
import { hasBody, readBody } from '../platform/http/body.ts';
import { isCrossSite } from '../platform/http/origin.ts';
import { sendJson } from '../platform/http/reply.ts';
import type { Caller, Context, Route } from '../platform/http/route.ts';
import { validate } from '../platform/http/validate.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { authorize, callerConfirmer, STRANGER, type Authenticate } from './authenticate.ts';

const MAX_HANDLING = 2000;

interface Needs {
  settings: Settings;
  authenticate: Authenticate;
  quotas: Quotas;
  domains: Domains;
}

/** In a GET, an empty parameter is what a form sends for a blank field, and the same as none. */
function queryOf(ctx: Context): object {
  return ctx.method === 'GET'
    ? Object.fromEntries(Object.entries(ctx.query).filter(([, value]) => value !== ''))
    : ctx.query;
}

/** A route that takes no body would pass over a `domain` in one, and delete or block the default domain's link. */
async function refuseQueryInBody(ctx: Context): Promise<void> {
  if (ctx.is('json') && 'domain' in ((await readBody(ctx)) as object))
    throw new Problem('ERR_UNKNOWN_FIELDS', 'Name the domain in the query, as ?domain=.', { field: 'domain' });
}

/** The steps that every API request goes through: who, how often, whether allowed, whether well-formed, then the route. */
export function createDispatcher({ settings, authenticate, quotas, domains }: Needs) {
  let handling = 0;

  async function handle(route: Route, ctx: Context, caller: Caller, params: Record<string, string>) {
    if (route.sameSite && isCrossSite(ctx, settings.baseUrl))
      throw new Problem('ERR_FORBIDDEN', "This cannot be sent from another site's page.");
    const query = route.query && validate(route.query, queryOf(ctx), 'ERR_INVALID_QUERY');
    const body = route.body && validate(route.body, await readBody(ctx, route.accepts === 'form'));
    if (!route.body && route.query && !route.accepts && hasBody(ctx.req)) await refuseQueryInBody(ctx);
    if (!domains.isFresh()) await domains.sync();
    if (caller.kind === 'account') await ctx.state.confirmCaller();

    // Counted from here, so that slow senders cannot use the places up.
    if (handling >= MAX_HANDLING) throw new Problem('ERR_OVERLOADED', 'Too many requests are under way. Try again.');
    handling++;
    try {
      ctx.status = route.status ?? 200;
      const reply = await route.handle({ ctx, caller, params, query, body });
      if (reply !== undefined) sendJson(ctx, JSON.stringify(reply));
    } finally {
      handling--;
    }
  }

  return async (route: Route, ctx: Context, params: Record<string, string>): Promise<void> => {
    ctx.state.showsPages = route.accepts === 'form';
    const caller = route.access === 'open' ? STRANGER : await authenticate(ctx);
    if (caller?.kind === 'account') ctx.state.confirmCaller = callerConfirmer(ctx, caller, authenticate);
    await quotas.admit(ctx, caller?.kind === 'account' ? caller.id : undefined);
    authorize(caller, route.access);
    try {
      await handle(route, ctx, caller, params);
    } catch (error) {
      if (error instanceof Problem && error.status < 429) await route.onRefusal?.(ctx, caller).catch(() => {});
      throw error;
    }
  };
}
