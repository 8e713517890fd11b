import { unescape } from 'node:querystring';
import { nanoid } from 'nanoid';
import { Problem } from '../platform/problem.ts';
import { createMirror } from '../platform/redis/mirror.ts';
import type { Redis } from '../platform/redis/redis.ts';
import type { Settings } from '../platform/settings.ts';
import { codeToPath } from './code.ts';
import { isHostName, isShorthop, parseDestination, type DestinationPolicy } from './destination.ts';
import { hostOf } from './hosts.ts';
import type { Link } from './link.ts';

export interface Domain {
  id: string;
  /** With its port, unless that is the default. */
  host: string;
  rootUrl?: string;
  notFoundUrl?: string;
  /** A removed domain keeps its id, so its deleted links can still be shown, and return if it is added again. */
  removed?: true;
}

const KEY = 'domains';
const MAX_DOMAINS = 1000;

/** A host as typed, pasted as a URL or sent in a Host header, in the form that domains are compared in. */
export function normalHost(typed: string): string | undefined {
  const url = URL.parse(`https://${typed.trim().replace(/^https?:\/\//i, '')}`);
  if (!url || url.pathname !== '/' || url.username) return undefined;
  return url.port && url.port !== '80' ? `${hostOf(url)}:${url.port}` : hostOf(url);
}

const indexed = (all: Domain[]) => ({
  byId: new Map(all.map((domain) => [domain.id, domain])),
  byHost: new Map(all.filter((domain) => !domain.removed).map((domain) => [domain.host, domain])),
});

export type Domains = ReturnType<typeof createDomains>;

/** The registered domains. Methods that return at once read a local copy, which `sync` makes current. */
export function createDomains(redis: Redis, settings: Settings) {
  const base = new URL(settings.baseUrl);
  const defaultHost = normalHost(base.host)!;
  const readAll = async () => (await redis.send<string[]>('HVALS', KEY)).map((json) => JSON.parse(json) as Domain);
  const mirror = createMirror(indexed([]), async () => indexed(await readAll()));

  async function put(domain: Domain): Promise<Domain> {
    await redis.send('HSET', KEY, domain.host, JSON.stringify(domain));
    await mirror.settle();
    return domain;
  }

  /** The domain that a Host header names, or undefined for the default. */
  function forHost(header: string): Domain | undefined {
    const { byHost } = mirror.last();
    if (byHost.size === 0 || header === defaultHost) return undefined;
    const exact = byHost.get(header);
    if (exact) return exact;
    const host = normalHost(header) ?? '';
    return host === defaultHost ? undefined : (byHost.get(host) ?? byHost.get(host.replace(/:\d+$/, '')));
  }

  const policy: DestinationPolicy = {
    allowPrivate: settings.ALLOW_PRIVATE_DESTINATIONS,
    basePath: settings.basePath,
    isOwnHost: (host) => host === defaultHost || mirror.last().byHost.has(host),
  };

  return {
    policy,
    forHost,
    put,
    readAll,
    isFresh: () => mirror.peek() !== undefined,
    sync: () => mirror.get(),
    list: () => [...mirror.last().byHost.values()].sort((a, b) => a.host.localeCompare(b.host)),
    isRemoved: (id: string) => mirror.last().byId.get(id)?.removed === true,

    /** The id of the domain that a request names; empty for the default. */
    idOf(typed: string | null | undefined): string {
      const host = typed ? normalHost(typed) : defaultHost;
      const id = host === defaultHost ? '' : mirror.last().byHost.get(host ?? '')?.id;
      if (id !== undefined) return id;
      throw new Problem('ERR_NOT_FOUND', 'That domain is not registered here. An admin can add it.', {
        field: 'domain',
      });
    },

    addressOf({ domain, code }: Pick<Link, 'domain' | 'code'>) {
      const host = domain ? (mirror.last().byId.get(domain)?.host ?? null) : null;
      const prefix = `${host ?? base.host}${settings.basePath}/`;
      return { host, bare: prefix + code, shortUrl: `${base.protocol}//${prefix}${codeToPath(code)}` };
    },

    /** The code in a short URL of this instance, with or without its scheme. */
    codeIn(typed: string): string | undefined {
      const url = parseDestination(typed);
      if (!url || !isShorthop(url, hostOf(url), policy)) return undefined;
      return unescape(url.pathname).slice(unescape(settings.basePath).length + 1) || undefined;
    },

    async add(typed: string, pages: Pick<Domain, 'rootUrl' | 'notFoundUrl'>): Promise<Domain> {
      const host = normalHost(typed);
      const field = { field: 'host' };
      if (!host || !isHostName(host.replace(/:\d+$/, '')))
        throw new Problem('ERR_INVALID_BODY', 'Give a host name such as go.example.com.', field);
      if (host === defaultHost) throw new Problem('ERR_CONFLICT', 'That is the default domain, from BASE_URL.', field);
      if ((await redis.send<number>('HLEN', KEY)) >= MAX_DOMAINS)
        throw new Problem('ERR_CONFLICT', `At most ${MAX_DOMAINS} domains can be added.`);

      // The id is claimed first, so that two admins adding one host agree on it.
      await redis.send('HSETNX', KEY, host, JSON.stringify({ id: nanoid(6), host, removed: true }));
      const { id, removed } = JSON.parse(await redis.send<string>('HGET', KEY, host)) as Domain;
      if (!removed) throw new Problem('ERR_CONFLICT', 'That domain is already registered.', field);
      return put({ id, host, ...pages });
    },
  };
}
