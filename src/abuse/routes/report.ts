import { z } from 'zod';
import type { Domains } from '../../links/domains.ts';
import { noSuchLink, statusOf } from '../../links/link.ts';
import { linkQuery } from '../../links/schemas.ts';
import type { LinkStore } from '../../links/store.ts';
import { html, sendPage, wantsPage } from '../../platform/http/page.ts';
import { route, type Context, type Route } from '../../platform/http/route.ts';
import type { Allowance, Quotas } from '../../quotas/quotas.ts';
import type { Moderation } from '../moderation.ts';
import { reason } from '../schemas.ts';

interface Needs {
  quotas: Quotas;
  domains: Domains;
  linkStore: LinkStore;
  moderation: Moderation;
}

const allowanceOf = (ctx: Context): Allowance => ({ quota: 'QUOTA_REPORT', subject: ctx.state.client.id });

export function reportRoutes({ quotas, domains, linkStore, moderation }: Needs): Route[] {
  return [
    route({
      method: 'POST',
      path: '/links/:code/reports',
      summary: 'Report a link',
      description: "One for each link from each network. Refused from another site's page.",
      access: 'anyone',
      query: linkQuery,
      body: z.strictObject({ reason }),
      accepts: 'form',
      sameSite: true,
      status: 201,
      response: z.object({ code: z.string(), reason }),
      onRefusal: (ctx) => quotas.adjust(ctx, allowanceOf(ctx), 0),
      async handle({ ctx, params, query, body }) {
        const link = await linkStore.find(domains.idOf(query.domain), params.code!);
        if (!link || statusOf(link, Date.now()) === 'scheduled') throw noSuchLink();
        await quotas.spend(ctx, allowanceOf(ctx), () =>
          moderation.report(link, { network: ctx.state.client.network, reason: body.reason }),
        );
        if (wantsPage(ctx))
          return sendPage(
            ctx,
            201,
            'Thank you',
            html`<p>Your report has been sent to the people who run this service.</p>`,
          );
        return { code: link.code, reason: body.reason };
      },
    }),
  ];
}
