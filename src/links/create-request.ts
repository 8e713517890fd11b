import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller, Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import type { Quotas } from '../quotas/quotas.ts';
import type { Usage } from '../quotas/usage.ts';
import { creationAllowance } from './access.ts';
import type { Domains } from './domains.ts';
import { createAttemptMemo, type AttemptMemo } from './idempotency.ts';
import { linkJson } from './link-json.ts';
import { createdAtOf } from './link.ts';
import type { Draft, Links } from './links.ts';
import type { CreateBody, CreatedJson, LinkJson } from './schemas.ts';

export interface CreateNeeds {
  writes: Redis;
  quotas: Quotas;
  links: Links;
  domains: Domains;
}

/** How long a first try can still be under way. */
const TRY_MS = 5 * SECOND;

function withQuota(json: LinkJson, usage: Usage | undefined, manageToken?: string): CreatedJson {
  const created = json as CreatedJson;
  created.rate_limit = usage?.remaining ?? null;
  created.rate_limit_reset = usage ? Math.ceil((usage.resetAt - Date.now()) / MINUTE) : null;
  created.manage_token = manageToken;
  return created;
}

/** Answers one create: reuse, quota and the Idempotency-Key, if `key` is not empty, around the storing of a link. */
export function answerCreate(
  { writes, quotas, links, domains }: CreateNeeds,
  ctx: Context,
  caller: Caller,
  body: CreateBody,
  key: string,
) {
  const allowance = creationAllowance(ctx, caller);
  const created = ({ link, manageToken }: Draft, usage?: Usage) =>
    withQuota(linkJson(link, domains, 0, createdAtOf(link.id)), usage, manageToken);

  async function reuse(draft: Draft): Promise<CreatedJson | undefined> {
    const link = await links.findReusable(draft, body);
    if (!link) return undefined;
    ctx.status = 200;
    return withQuota(await links.presentOne(link), await quotas.adjust(ctx, allowance, 0));
  }

  async function save(draft: Draft, usage?: Usage, memo?: AttemptMemo): Promise<CreatedJson> {
    const saved = await links.save(draft, {
      password: body.password,
      beforeStoring: memo
        ? (tried) => Promise.all([ctx.state.confirmCaller(), memo.note({ draft: tried })])
        : ctx.state.confirmCaller,
    });
    if (saved.scan) ctx.set('X-Scan-Status', saved.scan);
    if (memo) await memo.note({ draft: saved, done: true });
    return created(saved, usage);
  }

  async function firstTry(memo?: AttemptMemo): Promise<CreatedJson> {
    const draft = links.draft(body, caller);
    const reused = body.reuse && (await reuse(draft));
    if (reused) return reused;
    if (memo && (await memo.begin(draft)).draft.link.id !== draft.link.id) return retry(memo);
    try {
      return await spendOn(draft, memo);
    } catch (error) {
      // After a refusal nothing is stored; after an outage the link may be, and the retry must find its draft.
      if (memo && error instanceof Problem && error.status < 500) await memo.forget();
      throw error;
    }
  }

  const spendOn = (draft: Draft, memo?: AttemptMemo) =>
    quotas.spend(ctx, allowance, (usage) => save(draft, usage, memo));

  async function retry(memo: AttemptMemo): Promise<CreatedJson> {
    for (let attempt = await memo.recall(); attempt; attempt = await memo.recall()) {
      if (attempt.done) return created(attempt.draft, await quotas.adjust(ctx, allowance, 0));
      if (Date.now() - createdAtOf(attempt.draft.link.id) > TRY_MS) return spendOn(attempt.draft, memo);
      await sleep(50);
    }
    return firstTry(memo);
  }

  return key
    ? retry(createAttemptMemo(writes, caller.kind === 'account' ? caller.id : ctx.state.client.id, key, body))
    : firstTry();
}
