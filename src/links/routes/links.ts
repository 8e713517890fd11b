import { z } from 'zod';
import { route, type Route } from '../../platform/http/route.ts';
import { pageOf } from '../../platform/http/validate.ts';
import type { Settings } from '../../platform/settings.ts';
import { creationAllowance } from '../access.ts';
import { requireBaseUrl } from '../base-url.ts';
import { answerCreate, type CreateNeeds } from '../create-request.ts';
import { IDEMPOTENCY_HEADER } from '../idempotency.ts';
import { noSuchLink } from '../link.ts';
import { drawQrCode, qrQuery } from '../qr.ts';
import {
  createBody,
  createdSchema,
  editBody,
  refreshBody,
  linkQuery,
  linkSchema,
  listQuery,
  type ListQuery,
} from '../schemas.ts';
import { searchLinks } from '../search.ts';
import type { LinkStore } from '../store.ts';

interface Needs extends CreateNeeds {
  settings: Settings;
  linkStore: LinkStore;
}

export function linkRoutes(needs: Needs): Route[] {
  const { settings, quotas, links, linkStore, domains } = needs;

  async function list(query: ListQuery, owner?: string) {
    const page = await searchLinks(linkStore, {
      ...query,
      q: query.q && (domains.codeIn(query.q) ?? query.q),
      owner,
      domainId: query.domain ? domains.idOf(query.domain) : undefined,
    });
    return { items: await links.present(page.links), next_cursor: page.cursor };
  }

  return [
    route({
      method: 'POST',
      path: '',
      summary: 'Shorten a URL',
      description: 'Gives 200 when `reuse` finds a link. `expired_url`, `rules`, `domain` and `reuse` need an account.',
      access: 'anyone',
      headers: IDEMPOTENCY_HEADER,
      body: createBody,
      status: 201,
      otherStatuses: [200],
      response: createdSchema,
      onRefusal: (ctx, caller) => quotas.adjust(ctx, creationAllowance(ctx, caller), 0),
      handle({ ctx, caller, body }) {
        requireBaseUrl(ctx, settings);
        return answerCreate(needs, ctx, caller, body, ctx.get('Idempotency-Key'));
      },
    }),
    route({
      method: 'GET',
      path: '/links',
      summary: 'List your links, newest first',
      description: 'A search that takes over 5 s gives a short page; go on while there is a `next_cursor`.',
      access: 'account',
      query: listQuery,
      response: pageOf(linkSchema),
      handle: ({ caller, query }) => list(query, caller.id),
    }),
    route({
      method: 'GET',
      path: '/admin/links',
      summary: 'List every link, anonymous ones too',
      access: 'admin',
      query: listQuery.extend({ owner: z.string().max(64).optional().describe("An account's id") }),
      response: pageOf(linkSchema),
      handle: ({ query }) => list(query, query.owner),
    }),
    route({
      method: 'GET',
      path: '/links/:code',
      summary: 'Read a link',
      access: 'credential',
      query: linkQuery,
      response: linkSchema,
      handle: async ({ caller, params, query }) =>
        links.presentOne(await links.findControlled(caller, params.code!, query.domain)),
    }),
    route({
      method: 'PATCH',
      path: '/links/:code',
      summary: 'Edit a link',
      description: 'Only the fields given change. `null` clears one.',
      access: 'account',
      query: linkQuery,
      body: editBody,
      response: linkSchema,
      async handle({ ctx, caller, params, query, body }) {
        const { link, scan } = await links.edit(
          await links.findControlled(caller, params.code!, query.domain),
          body,
          caller,
        );
        if (scan) ctx.set('X-Scan-Status', scan);
        return links.presentOne(link);
      },
    }),
    route({
      method: 'DELETE',
      path: '/links/:code',
      summary: 'Delete a link',
      description: 'It can be restored for 30 days.',
      access: 'credential',
      query: linkQuery,
      status: 204,
      async handle({ caller, params, query }) {
        await links.remove(await links.findControlled(caller, params.code!, query.domain));
      },
    }),
    route({
      method: 'POST',
      path: '/links/:code/refresh',
      summary: 'Restore an expired or deleted link',
      description: 'With no expiry given, one that is still ahead stays, and one that has passed becomes the default.',
      access: 'account',
      query: linkQuery,
      body: refreshBody,
      response: linkSchema,
      async handle({ caller, params, query, body }) {
        return links.presentOne(
          await links.refresh(await links.findControlled(caller, params.code!, query.domain), body, caller),
        );
      },
    }),
    route({
      method: 'GET',
      path: '/links/:code/qr',
      summary: 'Draw a QR code of the short URL',
      access: 'anyone',
      query: qrQuery,
      response: ['image/svg+xml', 'image/png'],
      async handle({ ctx, params, query }) {
        requireBaseUrl(ctx, settings);
        const link = await linkStore.find(domains.idOf(query.domain), params.code!);
        if (!link) throw noSuchLink();
        ctx.body = await drawQrCode(`${domains.addressOf(link).shortUrl}?qr`, query);
        ctx.type = query.format;
        ctx.set('Cross-Origin-Resource-Policy', 'cross-origin');
      },
    }),
  ];
}
