import type { ClickKind } from '../clicks/click.ts';
import { readingsOf } from '../links/code.ts';
import type { Domains } from '../links/domains.ts';
import { statusOf, type Link } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import type { Context } from '../platform/http/route.ts';
import type { Settings } from '../platform/settings.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { enforceUsage } from '../quotas/usage.ts';
import { decide, type Redirect } from './decide.ts';
import { handedOver, type RedirectNeeds } from './fast-path.ts';
import type { Found } from './finder.ts';
import { createGate } from './gate.ts';
import { refusalOf, sendPreviewPage } from './pages.ts';
import { clickOf, visitOf, type Visit } from './visit.ts';

interface Needs extends RedirectNeeds {
  settings: Settings;
  domains: Domains;
  linkStore: LinkStore;
  quotas: Quotas;
}

/** A link that has not started is as good as none. */
function known(found: Found): Link | undefined {
  if (found instanceof Error) throw found;
  return found && statusOf(found, Date.now()) !== 'scheduled' ? found : undefined;
}

/** A form is answered with 303, so that the browser does not post it on to the destination. */
function sendRedirect(ctx: Context, { status, location }: Pick<Redirect, 'status' | 'location'>): void {
  ctx.body = null;
  ctx.status = ctx.method === 'POST' ? 303 : status;
  ctx.set('Location', location);
}

/** Everything at `/:code` that the fast path does not answer: pages, gates, forms and inexact paths. */
export function visitRoutes({
  settings,
  finder,
  clickLog,
  countryOf,
  clientOf,
  spendVisit,
  domains,
  linkStore,
  quotas,
}: Needs) {
  const passGate = createGate(linkStore, quotas);

  async function follow(ctx: Context, visit: Visit, link: Link, pastGate = false): Promise<void> {
    const now = Date.now();
    const outcome = decide(link, visit, now, countryOf, pastGate);
    if (outcome.kind === 'refuse') throw refusalOf(outcome.status, link);
    if (outcome.kind === 'gate') {
      const passed = await passGate(ctx, link);
      return passed && follow(ctx, visit, passed, true);
    }
    const kind: ClickKind | undefined = ctx.method === 'POST' && pastGate ? 'person' : undefined;
    if (outcome.counted)
      await clickLog.record([clickOf(visit, link, outcome.counted, kind)], now, !finder.isRedisAway());
    sendRedirect(ctx, outcome);
  }

  function preview(ctx: Context, link: Link): void {
    const address = domains.addressOf(link);
    const query = address.host ? `?domain=${encodeURIComponent(address.host)}` : '';
    sendPreviewPage(
      ctx,
      link,
      address,
      `${settings.basePath}/api/v1/links/${encodeURIComponent(link.code)}/reports${query}`,
    );
  }

  async function arrive(ctx: Context) {
    const client = clientOf(ctx.req);
    const visit = visitOf(ctx.req, client, spendVisit(client, Date.now()));
    return {
      visit,
      found:
        visit.usage?.granted === 0 ? undefined : (await finder.find([{ host: ctx.get('Host'), code: visit.code }]))[0],
    };
  }

  return {
    /** Redirects a visit to a bare domain that has a root destination. */
    async root(ctx: Context): Promise<boolean> {
      // With Redis away, the last copy serves.
      await domains.sync().catch(() => {});
      const location = domains.forHost(ctx.get('Host'))?.rootUrl;
      if (location) sendRedirect(ctx, { status: 302, location });
      return location !== undefined;
    },

    async visit(ctx: Context): Promise<void> {
      const { visit, found } = handedOver.get(ctx.req) ?? (await arrive(ctx));
      if (visit.usage) enforceUsage(ctx, 'QUOTA_REDIRECT', visit.usage);
      const exact = known(found);
      if (exact) return follow(ctx, visit, exact);

      const host = ctx.get('Host');
      const readings = readingsOf(visit.code);
      const links =
        !found && readings.length > 0
          ? (await finder.find(readings.map(({ code }) => ({ host, code })))).map(known)
          : [];
      const at = links.findIndex(Boolean);
      if (at >= 0) return readings[at]!.preview ? preview(ctx, links[at]!) : follow(ctx, visit, links[at]!);

      const location = domains.forHost(host)?.notFoundUrl;
      if (!location) throw refusalOf('unknown');
      sendRedirect(ctx, { status: 302, location });
    },
  };
}
