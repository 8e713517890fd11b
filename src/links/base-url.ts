import type { Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { normalHost } from './domains.ts';
import { isPrivateHost } from './hosts.ts';

/** Without BASE_URL, short URLs say `localhost`, which is no use to someone who came by a public name. */
export function requireBaseUrl(ctx: Context, settings: Settings): void {
  if (settings.BASE_URL) return;
  const { host = '', 'x-forwarded-host': forwarded } = ctx.req.headers;
  const isPublic = (name: string) =>
    !/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(name) && !isPrivateHost(normalHost(name)?.replace(/:\d+$/, '') ?? '');
  if (isPublic(host) || (typeof forwarded === 'string' && isPublic(forwarded))) {
    throw new Problem(
      'ERR_BASE_URL_UNSET',
      'Set BASE_URL on the server to its public address; short URLs are built from it.',
    );
  }
}
