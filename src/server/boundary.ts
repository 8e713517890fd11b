import { randomUUID } from 'node:crypto';
import { hasBody } from '../platform/http/body.ts';
import type { ClientFinder } from '../platform/http/client-address.ts';
import { html, reportLink, sendPage, wantsPage } from '../platform/http/page.ts';
import { cutOff, sendProblem } from '../platform/http/problem-response.ts';
import type { Context } from '../platform/http/route.ts';
import type { Log } from '../platform/log.ts';
import { latency, requests } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import { SECOND } from '../platform/time.ts';

const BODY_MS = 10 * SECOND;
const noCaller = () => undefined;
const UNLOGGED = new Set(['visit', 'health', 'metrics']);

const SECURITY_HEADERS: [string, string][] = [
  ['Cache-Control', 'no-store'],
  ['Content-Security-Policy', "default-src 'none'; frame-ancestors 'none'"],
  ['Referrer-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
  ['X-Frame-Options', 'DENY'],
];

const PAGE_TITLES: Record<string, string> = {
  ERR_NOT_FOUND: 'Link not found',
  ERR_URL_EXPIRED: 'Link expired',
  ERR_URL_GONE: 'Link no longer available',
  ERR_URL_MALICIOUS: 'Link blocked',
  ERR_DUPLICATE_REPORT: 'Already reported',
  ERR_RATE_LIMIT: 'Too many requests',
};

function sendProblemPage(ctx: Context, { code, status, message, members }: Problem): void {
  const content = html`<p>${message}</p>
    ${reportLink(members.report_url as string | undefined)}`;
  sendPage(ctx, status, PAGE_TITLES[code] ?? 'That did not work', content);
}

function limitBodyTime(ctx: Context): void {
  const timer = setTimeout(() => {
    if (ctx.req.complete || (ctx.state.takesFile && !ctx.res.writableEnded)) return;
    cutOff(ctx, new Problem('ERR_REQUEST_TIMEOUT', 'Send the whole body within 10 s.'));
  }, BODY_MS).unref();
  ctx.req.once('close', () => clearTimeout(timer));
}

/** Wraps everything that Koa serves: one id, one set of headers, one answer to any error, one log line. */
export function createBoundary(
  log: Log,
  clientOf: ClientFinder,
  overHttps: boolean,
  respond: (ctx: Context) => Promise<unknown>,
) {
  const headers = overHttps
    ? [...SECURITY_HEADERS, ['Strict-Transport-Security', 'max-age=15552000'] as const]
    : SECURITY_HEADERS;

  function fail(ctx: Context, err: unknown) {
    const { requestId, route, showsPages } = ctx.state;
    if (!(err instanceof Problem) && !ctx.req.socket.destroyed)
      log.error({ err, id: requestId, route }, 'A request failed');
    if (ctx.headerSent) return;
    const problem =
      err instanceof Problem
        ? err
        : new Problem('ERR_INTERNAL', `Something went wrong here. Quote request ${requestId} to the operator.`);
    sendProblem(ctx, problem);
    if (showsPages && wantsPage(ctx)) sendProblemPage(ctx, problem);
  }

  return async (ctx: Context): Promise<void> => {
    const startedAt = performance.now();
    const state = (ctx.state = {
      requestId: randomUUID(),
      client: clientOf(ctx.req),
      route: 'other',
      confirmCaller: noCaller,
    });
    for (const [name, value] of headers) ctx.res.setHeader(name, value);
    ctx.res.setHeader('X-Request-Id', state.requestId);
    if (hasBody(ctx.req)) limitBodyTime(ctx);

    try {
      await respond(ctx);
    } catch (error) {
      fail(ctx, error);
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
