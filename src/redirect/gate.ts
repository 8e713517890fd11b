import { isUtf8 } from 'node:buffer';
import { LRUCache } from 'lru-cache';
import { agentOf } from '../clicks/agent.ts';
import { userAgentOf } from '../clicks/click.ts';
import { entryOf } from '../links/indexes.ts';
import { statusOf, type Link } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import { readBody } from '../platform/http/body.ts';
import { wantsPage } from '../platform/http/page.ts';
import type { Context } from '../platform/http/route.ts';
import { verifyPassword } from '../platform/password.ts';
import { Problem } from '../platform/problem.ts';
import { digest } from '../platform/secrets.ts';
import { MINUTE } from '../platform/time.ts';
import type { Quotas } from '../quotas/quotas.ts';
import { PASSWORD_HEADER, sendConfirmPage, sendPasswordPage } from './pages.ts';
import { isMachine } from './visit.ts';

/** curl sends a header as UTF-8 and fetch as Latin-1, which is how Node reads both. */
function headerText(header: string): string {
  const bytes = Buffer.from(header, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : header;
}

/**
 * Takes a visit through a link's password and click limit. Gives the link as it stood when the visit passed, or
 * undefined once a page has been sent in place of a redirect.
 */
export function createGate(linkStore: LinkStore, quotas: Quotas) {
  // A crowd that knows the password costs one hash, not one each.
  const proven = new LRUCache<string, true>({ max: 1000, ttl: 5 * MINUTE });

  async function isRight(ctx: Context, password: string, hash: string): Promise<boolean> {
    const name = digest(hash + password);
    if (!proven.has(name) && (await verifyPassword(password, hash, ctx.state.client.id))) proven.set(name, true);
    return proven.has(name);
  }

  async function passesPassword(ctx: Context, link: Link, hash: string): Promise<boolean> {
    const form = ctx.method === 'POST' ? ((await readBody(ctx, true)) as { password?: unknown }) : {};
    const given = typeof form.password === 'string' ? form.password : headerText(ctx.get(PASSWORD_HEADER));
    if (given && (await quotas.guess(ctx, entryOf(link), () => isRight(ctx, given, hash)))) return true;
    if (!wantsPage(ctx)) {
      const fault = given ? 'That password is wrong' : 'This link needs a password';
      throw new Problem('ERR_PASSWORD_REQUIRED', `${fault}. Send it in the ${PASSWORD_HEADER} header.`);
    }
    sendPasswordPage(ctx, given !== '');
    return false;
  }

  return async function pass(ctx: Context, link: Link): Promise<Link | undefined> {
    if (link.passwordHash && !(await passesPassword(ctx, link, link.passwordHash))) return undefined;
    // A form or a password is a deliberate act, whatever the user agent says.
    const isDeliberate = ctx.method === 'POST' || link.passwordHash !== undefined;
    const mayUseClick = !isMachine(ctx.req) && (isDeliberate || !agentOf(userAgentOf(ctx.req.headers)).isBot);

    // The link may have changed while the form or the hash was awaited.
    let current = link;
    await linkStore.update(link, (stored) => {
      current = stored;
      const usesClick =
        mayUseClick &&
        stored.maxClicks !== undefined &&
        stored.passwordHash === link.passwordHash &&
        statusOf(stored, Date.now()) === 'active';
      return usesClick ? { ...stored, usedClicks: (stored.usedClicks ?? 0) + 1 } : stored;
    });
    if (current.passwordHash !== link.passwordHash) return pass(ctx, current);
    if (mayUseClick || current.maxClicks === undefined) return current;
    sendConfirmPage(ctx);
    return undefined;
  };
}
