import { unescape } from 'node:querystring';
import { Failure } from '../failure.ts';
import type { Api, Call } from './api.ts';
import { manageTokensFor, type ManageToken } from './saved.ts';

export interface LinkName {
  code: string;
  domain?: string;
}

async function exists(api: Api, name: LinkName): Promise<boolean> {
  try {
    await api.send('GET', pathOf(name), { query: { domain: name.domain } });
    return true;
  } catch (error) {
    if (error instanceof Failure && error.problem?.status === 404) return false;
    throw error;
  }
}

/** From a code or a short URL, with or without its scheme. */
export async function nameOf(api: Api, typed: string, domain?: string): Promise<LinkName> {
  const url = /^https?:\/\//i.test(typed)
    ? URL.parse(typed)
    : /^[^/]+(?:\.[a-z]{2,}|:\d+)\/./i.test(typed) && URL.parse(`https://${typed}`);
  if (!url) return { code: typed, domain };
  const base = new URL(`${api.server}/`).pathname;
  const path = url.pathname.slice(url.pathname.startsWith(base) ? base.length : 1);
  const exact = { code: unescape(path), domain: domain ?? url.host };
  // An imported code can end in a slash, and as on a visit the exact match wins.
  if (!path.endsWith('/') || (api.isSignedIn && (await exists(api, exact)))) return exact;
  return { ...exact, code: exact.code.slice(0, -1) };
}

export const pathOf = ({ code }: LinkName): string => `/links/${encodeURIComponent(code)}`;

export function manageTokenOf({ code, domain }: LinkName, saved: ManageToken[]): string | undefined {
  const onHost = saved.filter(({ host }) => !domain || host === domain);
  const exact = onHost.find((link) => link.code === code);
  return (exact ?? onHost.find((link) => link.code.toLowerCase() === code.toLowerCase()))?.token;
}

/** The link is not there, or not for this credential. */
export const isOutOfReach = (error: unknown): boolean =>
  error instanceof Failure && [401, 404].includes(error.problem?.status ?? 0);

/** Calls a link's route with its manage token, if this computer made it anonymously, or else with the login. */
export async function askAbout<Reply>(api: Api, method: string, name: LinkName, tail = '', more?: Call['query']) {
  const [path, query] = [pathOf(name) + tail, { domain: name.domain, ...more }];
  const token = manageTokenOf(name, manageTokensFor(api.server));
  try {
    return await api.send<Reply>(method, path, { query, token });
  } catch (error) {
    // The token's link has gone, and another may have its alias.
    if (!token || !isOutOfReach(error)) throw error;
    return api.send<Reply>(method, path, { query });
  }
}
