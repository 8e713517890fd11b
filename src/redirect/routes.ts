import { isUtf8 } from 'node:buffer';
import { agentOf } from '../clicks/agent.ts';
import { userAgentOf, type ClickKind } from '../clicks/click.ts';
import type { Domains } from '../links/domains.ts';
import { entryOf } from '../links/indexes.ts';
import { statusOf, type Link } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import { readBody } from '../platform/http/body.ts';
import { wantsPage } from '../platform/http/page.ts';
import type { Context } from '../platform/http/route.ts';
import { verifyPassword } from '../platform/password.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { enforceUsage } from '../quotas/usage.ts';
import { decide, type Redirect } from './decide.ts';
import { handedOver, type RedirectNeeds } from './fast-path.ts';
import type { Found } from './finder.ts';
import { PASSWORD_HEADER, refusalOf, sendConfirmPage, sendPasswordPage, sendPreviewPage } from './pages.ts';
import { clickOf, isMachine, visitOf, type Visit } from './visit.ts';

interface Needs extends RedirectNeeds {
  settings: Settings;
  domains: Domains;
  linkStore: LinkStore;
  quotas: Quotas;
}

/** What sticks to a link at the end of a sentence. */
const TRAILER = /[/.,;:!'")\]}>*…”’»。、，！）]$/u;
const MAX_TRAILERS = 6;

/** The readings of a path that named no link, the least changed first. */
function readingsOf(path: string): { code: string; preview: boolean }[] {
  const readings = [];
  for (let code = path, preview = false; readings.length < MAX_TRAILERS;) {
    if (code.endsWith('+') && !preview) preview = true;
    else if (!TRAILER.test(code)) break;
    readings.push({ code: (code = code.slice(0, -1)), preview });
  }
  return readings;
}

/** curl sends a header as UTF-8 and fetch as Latin-1, which is how Node reads both. */
function headerText(header: string): string {
  const bytes = Buffer.from(header, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : header;
}

function known(found: Found): Link | undefined {
  if (found instanceof Error) throw found;
  return found;
}

/** A form is answered with 303, so that the browser does not post it on to the destination. */
function sendRedirect(ctx: Context, { status, location }: Pick<Redirect, 'status' | 'location'>): void {
  ctx.body = null;
  ctx.status = ctx.method === 'POST' ? 303 : status;
  ctx.set('Location', location);
  ctx.remove('Referrer-Policy');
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
  async function passesPassword(ctx: Context, link: Link): Promise<boolean> {
    const form = ctx.method === 'POST' ? ((await readBody(ctx, true)) as { password?: unknown }) : {};
    const given = typeof form.password === 'string' ? form.password : headerText(ctx.get(PASSWORD_HEADER));
    if (given && (await quotas.guess(ctx, entryOf(link), () => verifyPassword(given, link.passwordHash)))) return true;
    if (!wantsPage(ctx)) {
      throw new Problem(
        'ERR_PASSWORD_REQUIRED',
        `${given ? 'That password is wrong' : 'This link needs a password'}. Send it in the ${PASSWORD_HEADER} header.`,
      );
    }
    sendPasswordPage(ctx, given !== '');
    return false;
  }

  /** Uses up one click, and gives the link as it stood just before. */
  async function useClick(link: Link): Promise<Link> {
    let before = link;
    await linkStore.update(link, (current) => {
      before = current;
      const isUsable = statusOf(current, Date.now()) === 'active' && current.maxClicks !== undefined;
      return isUsable ? { ...current, usedClicks: (current.usedClicks ?? 0) + 1 } : current;
    });
    return before;
  }

  async function follow(ctx: Context, visit: Visit, link: Link, pastGate = false): Promise<void> {
    const now = Date.now();
    const outcome = decide(link, visit, now, countryOf, pastGate);
    if (outcome.kind === 'refuse') throw refusalOf(outcome.status, link);
    if (outcome.kind === 'gate') return passGate(ctx, visit, link);
    const kind: ClickKind | undefined = ctx.method === 'POST' && pastGate ? 'person' : undefined;
    if (outcome.counted)
      await clickLog.record([clickOf(visit, link, outcome.counted, kind)], now, !finder.isRedisAway());
    sendRedirect(ctx, outcome);
  }

  async function passGate(ctx: Context, visit: Visit, link: Link): Promise<void> {
    if (link.passwordHash && !(await passesPassword(ctx, link))) return;
    if (link.maxClicks === undefined) return follow(ctx, visit, link, true);
    // A form or a password is a deliberate act, whatever the user agent says.
    const isDeliberate = ctx.method === 'POST' || link.passwordHash !== undefined;
    if (isMachine(ctx.req) || (!isDeliberate && agentOf(userAgentOf(ctx.req.headers)).isBot))
      return sendConfirmPage(ctx);
    return follow(ctx, visit, await useClick(link), true);
  }

  function preview(ctx: Context, link: Link): void {
    if (statusOf(link, Date.now()) === 'scheduled') throw refusalOf('scheduled');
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
        readings.length > 0 ? (await finder.find(readings.map(({ code }) => ({ host, code })))).map(known) : [];
      const at = links.findIndex(Boolean);
      if (at >= 0) return readings[at]!.preview ? preview(ctx, links[at]!) : follow(ctx, visit, links[at]!);

      const location = domains.forHost(host)?.notFoundUrl;
      if (!location) throw refusalOf('unknown');
      sendRedirect(ctx, { status: 302, location });
    },
  };
}
