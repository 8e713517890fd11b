import { randomUUID } from 'node:crypto';
import { hasBody, limitBodyTime } from '../platform/http/body.ts';
import type { ClientFinder } from '../platform/http/client-address.ts';
import { wantsPage } from '../platform/http/page.ts';
import { sendProblem } from '../platform/http/problem-response.ts';
import { addStandingHeaders, securityHeaders } from '../platform/http/reply.ts';
import type { Context } from '../platform/http/route.ts';
import type { Log } from '../platform/log.ts';
import { latency, requests } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import { SECOND } from '../platform/time.ts';

const noCaller = () => undefined;
const UNLOGGED = new Set(['visit', 'health', 'metrics']);

/** Wraps everything that Koa serves: one id, one set of headers, one answer to any error, one log line. */
export function createBoundary(
  log: Log,
  clientOf: ClientFinder,
  overHttps: boolean,
  respond: (ctx: Context) => Promise<unknown>,
) {
  const secured = securityHeaders(overHttps);

  function fail(ctx: Context, err: unknown) {
    const { requestId, route, showsPages } = ctx.state;
    if (!(err instanceof Problem) && !ctx.req.socket.destroyed)
      log.error({ err, id: requestId, route }, 'A request failed');
    if (ctx.headerSent) return;
    const problem =
      err instanceof Problem
        ? err
        : new Problem('ERR_INTERNAL', `Something went wrong here. Quote request ${requestId} to the operator.`);
    sendProblem(ctx, problem, showsPages && wantsPage(ctx));
  }

  return async (ctx: Context): Promise<void> => {
    const startedAt = performance.now();
    const state = (ctx.state = {
      requestId: randomUUID(),
      client: clientOf(ctx.req),
      route: 'other',
      securityHeaders: secured,
      quotaHeaders: [],
      confirmCaller: noCaller,
      showsPages: false,
    });

    try {
      await respond(ctx);
    } catch (error) {
      fail(ctx, error);
    }

    if (!ctx.headerSent) addStandingHeaders(ctx);
    // What is left of a body is thrown away, or the connection's next request would wait behind it.
    if (hasBody(ctx.req)) {
      ctx.req.resume();
      limitBodyTime(ctx);
    }

    const { route, requestId: id } = state;
    const ms = performance.now() - startedAt;
    requests.inc({ route, status: ctx.status });
    latency.observe({ route }, ms / SECOND);
    log[UNLOGGED.has(route) ? 'debug' : 'info'](
      { id, route, status: ctx.status, ms: Math.round(ms * 10) / 10 },
      'request',
    );
  };
}
