import type { Context } from './route.ts';

/** Whether a browser sent this request from another site's page. Scripts send neither header, and pass. */
export function isCrossSite(ctx: Context, baseUrl: string): boolean {
  const site = ctx.get('Sec-Fetch-Site');
  if (site) return site !== 'same-origin' && site !== 'none';
  const origin = ctx.get('Origin');
  return origin !== '' && origin !== new URL(baseUrl).origin && URL.parse(origin)?.host !== ctx.get('Host');
}
