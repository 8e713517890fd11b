import type { Context } from './route.ts';

const SECURITY_HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

/** Names and values in turn, as `writeHead` takes them. */
export const securityHeaders = (overHttps: boolean): string[] =>
  Object.entries({ ...SECURITY_HEADERS, ...(overHttps && { 'Strict-Transport-Security': 'max-age=15552000' }) }).flat();

const standingHeaders = ({ state }: Context) =>
  state.securityHeaders.concat('X-Request-Id', state.requestId, state.quotaHeaders);

/** Adds the headers that every reply carries, where it has not set its own. Redirects keep their referrer. */
export function addStandingHeaders(ctx: Context): void {
  const headers = standingHeaders(ctx);
  for (let at = 0; at < headers.length; at += 2)
    if (!ctx.res.hasHeader(headers[at]!)) ctx.res.setHeader(headers[at]!, headers[at + 1]!);
  if (ctx.res.hasHeader('Location')) ctx.res.removeHeader('Referrer-Policy');
}

/** Answers at once. Node writes headers that come in one list at half the cost of those set one by one. */
export function sendJson(ctx: Context, text: string | Buffer, type = 'application/json; charset=utf-8'): void {
  const headers = standingHeaders(ctx);
  headers.push('Content-Type', type, 'Content-Length', `${Buffer.byteLength(text)}`);
  ctx.respond = false;
  ctx.res.writeHead(ctx.res.statusCode, headers).end(text);
}
