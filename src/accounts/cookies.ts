import type { Context } from '../platform/http/route.ts';
import type { Settings } from '../platform/settings.ts';
import { SECOND } from '../platform/time.ts';

export const SESSION_COOKIE = 'shorthop_session';

/** Written by hand because Koa refuses `Secure` behind a proxy that ends TLS. A life of 0 removes the cookie. */
export function setCookie(
  ctx: Context,
  { baseUrl, basePath }: Settings,
  name: string,
  value: string,
  lifeMs: number,
): void {
  const secure = baseUrl.startsWith('https:') ? '; Secure' : '';
  ctx.append(
    'Set-Cookie',
    `${name}=${value}; Path=${basePath}/api; Max-Age=${lifeMs / SECOND}; HttpOnly; SameSite=Lax${secure}`,
  );
}
