import cors from '@koa/cors';
import Router, { type RouterContext } from '@koa/router';
import { blocklistRoutes } from '../abuse/routes/blocklist.ts';
import { reportRoutes } from '../abuse/routes/report.ts';
import { reviewRoutes } from '../abuse/routes/review.ts';
import { createCredentials } from '../accounts/credentials.ts';
import { ownAccountRoutes } from '../accounts/routes/own-account.ts';
import { sessionRoutes } from '../accounts/routes/sessions.ts';
import { userRoutes } from '../accounts/routes/users.ts';
import { createSigner } from '../accounts/signer.ts';
import { clickRoutes } from '../clicks/routes.ts';
import { createLinks } from '../links/links.ts';
import { domainRoutes } from '../links/routes/domains.ts';
import { linkRoutes } from '../links/routes/links.ts';
import type { Context, RequestState } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { transferRoutes } from '../transfer/routes.ts';
import { apiDocs } from './api-docs.ts';
import { createAuthenticate } from './authenticate.ts';
import { createDispatcher } from './dispatch.ts';
import { createFeatures } from './features.ts';
import type { Stores } from './stores.ts';
import { createWebApp } from './web-app.ts';

const EXPOSED_HEADERS =
  'X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset, Retry-After, X-Request-Id, X-Scan-Status';

/** Everything that the `api` role serves. An instance without that role never loads this module. */
export function createApi(stores: Stores, quotas: Quotas) {
  const { settings } = stores;
  const features = createFeatures(stores);
  const signer = createSigner(features.accounts, settings.JWT_SECRET);
  const credentials = createCredentials(features.accounts, signer);
  const authenticate = createAuthenticate(settings, credentials, stores.linkStore);
  const links = createLinks({ ...features, countClicks: (of) => stores.stats.totals(of) });
  const needs = { ...features, quotas, signer, credentials, authenticate, links };

  const routes = [
    linkRoutes,
    clickRoutes,
    transferRoutes,
    sessionRoutes,
    ownAccountRoutes,
    userRoutes,
    reportRoutes,
    reviewRoutes,
    blocklistRoutes,
    domainRoutes,
  ].flatMap((declare) => declare(needs));
  const dispatch = createDispatcher(needs);
  const router = new Router<RequestState>({ sensitive: true });
  // The router tries every pattern on each request, which a route with no parameter or query can skip.
  const exactly = new Map<string, (ctx: Context) => Promise<void>>();
  for (const route of routes) {
    const name = `${route.method} /api/v1${route.path}`;
    const serve = (ctx: Context, params: Record<string, string> = {}) => {
      ctx.state.route = name;
      return dispatch(route, ctx, params);
    };
    router.register(`/api/v1${route.path}`, [route.method], (ctx) => serve(ctx, ctx.params));
    if (!name.includes(':')) exactly.set(name, serve);
  }
  for (const [path, serve] of Object.entries(apiDocs(routes, settings.basePath))) router.get(path, serve);

  const routeRequest = router.routes();
  function respond(ctx: Context): Promise<unknown> {
    const serve = exactly.get(`${ctx.req.method} ${ctx.req.url}`);
    if (serve) return serve(ctx);
    const routed = ctx as RouterContext<RequestState>;
    return routeRequest(routed, () => {
      const allowed = routed.matched?.flatMap((layer) => layer.methods) ?? [];
      if (allowed.length === 0) throw new Problem('ERR_NOT_FOUND', 'There is no such route. See /api/docs.');
      ctx.set('Allow', allowed.join(', '));
      throw new Problem('ERR_METHOD_NOT_ALLOWED', `This route takes ${allowed.join(', ')}.`);
    }) as Promise<unknown>;
  }

  const origins = settings.ALLOWED_ORIGINS;
  const withCors = cors({
    origin: (ctx) => (origins.includes('*') ? '*' : origins.includes(ctx.get('Origin')) ? ctx.get('Origin') : ''),
    exposeHeaders: EXPOSED_HEADERS,
    keepHeadersOnError: false,
    maxAge: 7200,
  });

  return {
    authenticate,
    webApp: createWebApp(settings),
    serve: (ctx: Context): Promise<unknown> =>
      ctx.req.headers.origin ? withCors(ctx, () => respond(ctx)) : respond(ctx),
  };
}

export type Api = ReturnType<typeof createApi>;
