import type { RequestListener } from 'node:http';
import Koa from 'koa';
import { hasBody } from '../platform/http/body.ts';
import type { ClientFinder } from '../platform/http/client-address.ts';
import type { Context, RequestState } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Api } from './api.ts';
import { createBoundary } from './boundary.ts';
import { createMetricsRoute } from './metrics-route.ts';
import type { Redirector } from './redirector.ts';
import type { Stores } from './stores.ts';

const OWN_PATH = /^\/(?:(?:api|app)(?:[/?]|$)|(?:health|healthz|metrics|favicon\.ico|robots\.txt|)(?:\?|$))/;
const VISIT_METHODS = ['GET', 'HEAD', 'POST'];
// Crawlers may follow links, which previews depend on.
const ROBOTS = 'User-agent: *\nDisallow: /api/\nDisallow: /app/\n';

/** A proxy may pass the base path on or strip it, and may send a whole URL. */
function localUrl(url: string, basePath: string): string {
  const path = url[0] === '/' ? url : url.replace(/^(?:https?:\/\/[^/?]*\/?)?/i, '/');
  if (!basePath || !path.startsWith(basePath)) return path;
  const rest = path.slice(basePath.length);
  return rest[0] === '/' ? rest : rest === '' || rest[0] === '?' ? `/${rest}` : path;
}

/** Sends each request to the part of this instance that serves it. A role that it lacks is undefined. */
export function createApp(stores: Stores, clientOf: ClientFinder, api?: Api, redirector?: Redirector): RequestListener {
  const { settings, log, redis } = stores;
  const metrics = createMetricsRoute(stores, api?.authenticate);

  async function health(ctx: Context) {
    // A key, as a cluster can answer PING while it serves none.
    const isUp = await redis.send('EXISTS', 'format').then(
      () => true,
      () => false,
    );
    ctx.status = isUp ? 200 : 503;
    ctx.body = isUp ? { status: 'ok', redis: 'up' } : { status: 'degraded', redis: 'down' };
  }

  function allow(ctx: Context, route: string, methods = ['GET', 'HEAD']) {
    ctx.state.route = route;
    if (methods.includes(ctx.method)) return;
    ctx.set('Allow', methods.join(', '));
    throw new Problem('ERR_METHOD_NOT_ALLOWED', `This address takes ${methods.join(', ')}. The API is at /api/v1.`);
  }

  function role<Part>(part: Part | undefined, name: string): Part {
    if (part) return part;
    throw new Problem('ERR_NOT_FOUND', `This instance does not have the ${name} role. See ROLES.`);
  }

  async function respond(ctx: Context): Promise<unknown> {
    const url = ctx.req.url!;
    if (!OWN_PATH.test(url)) {
      ctx.state.showsPages = true;
      allow(ctx, 'visit', VISIT_METHODS);
      return role(redirector, 'redirector').routes.visit(ctx);
    }
    if (url.startsWith('/api')) return role(api, 'api').serve(ctx);

    switch (ctx.path) {
      case '/health':
        allow(ctx, 'health');
        return health(ctx);
      case '/healthz':
        allow(ctx, 'health');
        return (ctx.body = { status: 'ok' });
      case '/metrics':
        allow(ctx, 'metrics');
        return metrics(ctx);
      case '/robots.txt':
        allow(ctx, 'web');
        return (ctx.body = ROBOTS);
      default:
        allow(ctx, 'web');
        ctx.state.showsPages = true;
        if (ctx.path === '/' && (await redirector?.routes.root(ctx))) return undefined;
        return role(api, 'api').webApp(ctx);
    }
  }

  const koa = new Koa<RequestState>();
  koa.use(createBoundary(log, clientOf, settings.baseUrl.startsWith('https:'), respond));
  // What gets here failed while a reply was being sent, most often because the client left.
  koa.on('error', (err: Error) => log.debug({ err }, 'A reply was cut short'));
  const callback = koa.callback();
  const viaKoa: RequestListener = (request, response) => void callback(request, response);
  const fastPath = redirector?.createFastPath(viaKoa);

  return (request, response) => {
    const url = (request.url = localUrl(request.url!, settings.basePath));
    const isPlainVisit =
      (request.method === 'GET' || request.method === 'HEAD') && !OWN_PATH.test(url) && !hasBody(request);
    if (fastPath && isPlainVisit) fastPath(request, response);
    else viaKoa(request, response);
  };
}
