import type { LinkJson } from '../../links/schemas.ts';
import { apiUrl } from '../lib/api.ts';
import { withQuery } from '../lib/router.ts';

export type LinkName = Pick<LinkJson, 'code' | 'domain'>;

/** A link's path in the API. Its domain goes in the query, so nothing more can be added to this. */
export const linkPath = ({ code, domain }: LinkName, action = '', query = {}): string =>
  withQuery(`/links/${encodeURIComponent(code)}${action}`, { domain, ...query });

export const qrUrl = (link: LinkName): string => apiUrl(linkPath(link, '/qr'));

export const statsHref = ({ code, domain }: LinkName): string =>
  withQuery(`app/stats/${encodeURIComponent(code)}`, { domain });

export const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');
