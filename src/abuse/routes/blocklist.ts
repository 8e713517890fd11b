import { createInterface } from 'node:readline';
import { z } from 'zod';
import { parseDestination } from '../../links/destination.ts';
import { readBody, streamBody } from '../../platform/http/body.ts';
import { route, type Context, type Route } from '../../platform/http/route.ts';
import { pageQuery, validate } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import type { Audit } from '../audit.ts';
import { fingerprintOf, type Bans } from '../bans.ts';
import { domainsOnLine, toDomain } from '../domain-list.ts';
import { blocklistLoadSchema, blocklistSchema, type BlocklistLoadJson } from '../schemas.ts';
import type { Sweeps } from '../sweeps.ts';

const MAX_LIST_MB = 50;
const MAX_PROBLEMS = 100;

const jsonList = z
  .strictObject({ domain: z.string().optional(), domains: z.array(z.string()).optional() })
  .transform(({ domain, domains = [] }) => (domain === undefined ? domains : [domain, ...domains]));

async function linesOf(ctx: Context): Promise<Iterable<string> | AsyncIterable<string>> {
  if (ctx.is('json')) return validate(jsonList, await readBody(ctx));
  return createInterface({ input: streamBody(ctx, MAX_LIST_MB), crlfDelay: Infinity });
}

export function blocklistRoutes({ bans, sweeps, audit }: { bans: Bans; sweeps: Sweeps; audit: Audit }): Route[] {
  async function load(ctx: Context): Promise<{ result: BlocklistLoadJson; first?: string }> {
    const result: BlocklistLoadJson = { added: 0, already_listed: 0, failed: 0, problems: [] };
    const pending: string[] = [];
    let first: string | undefined;
    let line = 0;

    async function flush() {
      await ctx.state.confirmCaller();
      const added = await bans.addDomains(pending);
      result.added += added;
      result.already_listed += pending.splice(0).length - added;
    }

    for await (const text of await linesOf(ctx)) {
      const domains = text.length <= 4096 ? domainsOnLine(text) : undefined;
      line++;
      if (domains) pending.push(...domains);
      else if (result.failed++ < MAX_PROBLEMS)
        result.problems.push({ line, detail: `"${text.slice(0, 80)}" is not a domain or a line of a hosts file.` });
      first ??= pending[0];
      if (pending.length >= 1000) await flush();
    }
    await flush();
    if (!first)
      throw new Problem('ERR_INVALID_BODY', result.problems[0]?.detail ?? 'Give at least one domain.', {
        field: 'domain',
      });
    return { result, first };
  }

  return [
    route({
      method: 'GET',
      path: '/admin/blocklist',
      summary: 'List the blocked domains',
      access: 'admin',
      query: pageQuery.extend({
        q: z.string().trim().toLowerCase().max(253).optional().describe('The start of a domain'),
      }),
      response: blocklistSchema,
      async handle({ query: { limit, cursor, q } }) {
        const [domains, total, pending] = await Promise.all([
          bans.listDomains(limit + 1, cursor, q),
          bans.countDomains(),
          sweeps.pending(),
        ]);
        return {
          items: domains.slice(0, limit).map((domain) => ({ domain })),
          next_cursor: domains.length > limit ? domains[limit - 1]! : null,
          total,
          sweeping: pending.some((sweep) => !sweep.owner),
        };
      },
    }),
    route({
      method: 'POST',
      path: '/admin/blocklist',
      summary: 'Block domains, with their subdomains and existing links',
      description: `Send JSON with \`domain\` or \`domains\`, or a plain or hosts-style list of up to ${MAX_LIST_MB} MB under any other type.`,
      access: 'admin',
      accepts: 'file',
      status: 201,
      response: blocklistLoadSchema,
      async handle({ ctx, caller }) {
        const { result, first } = await sweeps.around({}, () => load(ctx));
        const others = result.added + result.already_listed - 1;
        await audit.record(caller, 'block-domain', first!, others > 0 ? `and ${others} more` : '');
        return result;
      },
    }),
    route({
      method: 'DELETE',
      path: '/admin/blocklist/:domain',
      summary: 'Unblock a domain and the links that it stopped',
      access: 'admin',
      status: 204,
      async handle({ caller, params }) {
        const domain = toDomain(params.domain!) ?? params.domain!;
        if (!(await sweeps.around({}, () => bans.removeDomain(domain))))
          throw new Problem('ERR_NOT_FOUND', 'That domain is not on the blocklist.');
        await audit.record(caller, 'unblock-domain', domain);
      },
    }),
    route({
      method: 'POST',
      path: '/admin/pardons',
      summary: 'Let a condemned destination be shortened again',
      description: 'Unblocking a link does this for its destinations. This is for when the link is gone.',
      access: 'admin',
      body: z.strictObject({ url: z.string().max(8192) }),
      status: 204,
      async handle({ caller, body }) {
        const url = parseDestination(body.url.trim());
        if (!url || !(await bans.pardon([fingerprintOf(url.href)])))
          throw new Problem('ERR_NOT_FOUND', 'That URL is not condemned.', { field: 'url' });
        await audit.record(caller, 'pardon-url', url.host);
      },
    }),
  ];
}
