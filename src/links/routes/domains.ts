import { z } from 'zod';
import { route, type Route } from '../../platform/http/route.ts';
import { pageAmong, pageOf, pageQuery } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import { checkDestination } from '../destination.ts';
import { normalHost, type Domain, type Domains } from '../domains.ts';
import type { Screen } from '../links.ts';
import { domainSchema, pagesBody, type DomainJson } from '../schemas.ts';
import { searchLinks } from '../search.ts';
import type { LinkStore } from '../store.ts';

const domainJson = ({ host, rootUrl, notFoundUrl }: Domain): DomainJson => ({
  host,
  root_url: rootUrl ?? null,
  not_found_url: notFoundUrl ?? null,
});

export function domainRoutes({
  domains,
  linkStore,
  screen,
}: {
  domains: Domains;
  linkStore: LinkStore;
  screen: Screen;
}): Route[] {
  function named(host: string): Domain {
    const domain = domains.list().find((candidate) => candidate.host === normalHost(host));
    if (!domain) throw new Problem('ERR_NOT_FOUND', 'There is no such domain.');
    return domain;
  }

  async function pagesFrom(body: z.output<typeof pagesBody>, host: string, current?: Domain) {
    const policy = {
      ...domains.policy,
      isOwnHost: (other: string) => other === normalHost(host) || domains.policy.isOwnHost(other),
    };
    const resolve = (field: keyof typeof body, kept?: string) =>
      body[field] === undefined ? kept : body[field] ? checkDestination(body[field], policy, field) : undefined;
    const pages = {
      rootUrl: resolve('root_url', current?.rootUrl),
      notFoundUrl: resolve('not_found_url', current?.notFoundUrl),
    };
    await screen.refuseBanned(Object.values(pages).filter((url) => url !== undefined));
    return pages;
  }

  const list = (path: string, access: 'account' | 'admin', summary: string) =>
    route({
      method: 'GET',
      path,
      summary,
      access,
      query: pageQuery,
      response: pageOf(domainSchema),
      handle: ({ query }) => pageAmong(domains.list().map(domainJson), query),
    });

  return [
    list('/domains', 'account', 'List the other domains that links can be on'),
    list('/admin/domains', 'admin', 'List the domains'),
    route({
      method: 'POST',
      path: '/admin/domains',
      summary: 'Add a domain',
      access: 'admin',
      body: pagesBody.extend({ host: z.string().max(300) }),
      status: 201,
      response: domainSchema,
      handle: async ({ body }) => domainJson(await domains.add(body.host, await pagesFrom(body, body.host))),
    }),
    route({
      method: 'PATCH',
      path: '/admin/domains/:host',
      summary: "Set a domain's root and not-found destinations",
      access: 'admin',
      body: pagesBody,
      response: domainSchema,
      async handle({ params, body }) {
        const domain = named(params.host!);
        return domainJson(await domains.put({ ...domain, ...(await pagesFrom(body, domain.host, domain)) }));
      },
    }),
    route({
      method: 'DELETE',
      path: '/admin/domains/:host',
      summary: 'Remove a domain that has no links',
      access: 'admin',
      status: 204,
      async handle({ params }) {
        const domain = named(params.host!);
        const { links, cursor } = await searchLinks(linkStore, { domainId: domain.id, limit: 1 });
        if (links.length > 0 || cursor)
          throw new Problem('ERR_CONFLICT', 'This domain still has links. Delete them first.');
        await domains.put({ id: domain.id, host: domain.host, removed: true });
      },
    }),
  ];
}
