import type { AccountStore } from '../../accounts/store.ts';
import type { Link } from '../../links/link.ts';
import type { Links } from '../../links/links.ts';
import { linkQuery, linkSchema } from '../../links/schemas.ts';
import type { LinkStore } from '../../links/store.ts';
import { route, type Route } from '../../platform/http/route.ts';
import { pageOf, pageQuery } from '../../platform/http/validate.ts';
import { isoTime } from '../../platform/time.ts';
import type { Audit } from '../audit.ts';
import type { Moderation } from '../moderation.ts';
import type { Reports } from '../reports.ts';
import { auditSchema, reviewSchema, type ReviewJson } from '../schemas.ts';

interface Needs {
  accounts: AccountStore;
  linkStore: LinkStore;
  links: Links;
  reports: Reports;
  moderation: Moderation;
  audit: Audit;
}

export function reviewRoutes({ accounts, linkStore, links, reports, moderation, audit }: Needs): Route[] {
  async function reviewJson(link: Link, queuedAt: number): Promise<ReviewJson> {
    const [json, received, owner] = await Promise.all([
      links.presentOne(link),
      reports.of(link),
      accounts.get(link.owner),
    ]);
    const reasons: ReviewJson['reasons'] = {};
    for (const report of received) reasons[report.reason] = (reasons[report.reason] ?? 0) + 1;
    return {
      code: link.code,
      link: json,
      owner_email: owner?.email ?? null,
      queued_at: isoTime(queuedAt),
      count: received.length,
      reasons,
      report_url: link.block?.reportUrl ?? null,
    };
  }

  const decision = (action: 'block' | 'unblock', summary: string) =>
    route({
      method: 'POST',
      path: `/admin/links/:code/${action}`,
      summary,
      access: 'admin',
      query: linkQuery,
      response: linkSchema,
      handle: async ({ caller, params, query }) =>
        links.presentOne(
          await moderation[action](await links.findControlled(caller, params.code!, query.domain), caller),
        ),
    });

  return [
    route({
      method: 'GET',
      path: '/admin/reports',
      summary: 'List the links that wait for review, newest first',
      access: 'admin',
      query: pageQuery,
      response: pageOf(reviewSchema),
      async handle({ query }) {
        const { items, cursor } = await reports.queued(query.limit, query.cursor);
        const found = await linkStore.resolve(items.map(({ entry }) => entry));
        await Promise.all(items.filter((_, at) => !found[at]).map(({ entry }) => reports.dequeue(entry)));
        return {
          items: await Promise.all(found.flatMap((link, at) => (link ? reviewJson(link, items[at]!.at) : []))),
          next_cursor: cursor,
        };
      },
    }),
    decision('block', 'Block a link, and keep its destinations from being shortened again'),
    decision('unblock', 'Clear a link: lift any block and dismiss its reports'),
    route({
      method: 'GET',
      path: '/admin/audit',
      summary: 'List who did what, newest first',
      access: 'admin',
      query: pageQuery,
      response: pageOf(auditSchema),
      async handle({ query }) {
        const { events, cursor } = await audit.list(query.limit, query.cursor);
        return { items: events.map((event) => ({ ...event, at: isoTime(event.at) })), next_cursor: cursor };
      },
    }),
  ];
}
