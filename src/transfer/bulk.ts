import { setImmediate as nextTurn } from 'node:timers/promises';
import { creationAllowance, refuseIfBlocked } from '../links/access.ts';
import { linkJson } from '../links/link-json.ts';
import { createdAtOf, type Link } from '../links/link.ts';
import type { Draft } from '../links/links.ts';
import { createBody, MAX_TAGS, type CreateBody, type LinkJson } from '../links/schemas.ts';
import { chunks } from '../platform/batch.ts';
import { problemJson } from '../platform/http/problem-response.ts';
import { sendJson } from '../platform/http/reply.ts';
import type { AccountCaller, Context } from '../platform/http/route.ts';
import { validate } from '../platform/http/validate.ts';
import { Problem } from '../platform/problem.ts';
import { asResult, attempt, BATCH_SIZE, createWithinQuota } from './each.ts';
import type { Needs } from './needs.ts';
import type { BulkJson, LinkName } from './schemas.ts';

interface Wanted {
  at: number;
  body: CreateBody;
  draft: Draft;
}

const itemOf = (result: LinkJson | Problem) => (result instanceof Problem ? problemJson(result) : result);

export async function createEach(
  { links, domains, quotas }: Needs,
  ctx: Context,
  caller: AccountCaller,
  bodies: unknown[],
): Promise<void> {
  const spend = (amount: number) => quotas.adjust(ctx, creationAllowance(ctx, caller), amount);
  // As text, an item is one object for the garbage collector to move while the rest are made, not a dozen.
  const items: string[] = [];
  const note = (at: number, result: LinkJson | Problem) => (items[at] = JSON.stringify(itemOf(result)));
  const waiting: Wanted[] = [];
  const saving: Promise<void>[] = [];

  async function save({ draft, body }: Wanted): Promise<LinkJson> {
    const { link } = await links.save(draft, {
      password: body.password,
      wait: false,
      beforeStoring: ctx.state.confirmCaller,
    });
    return linkJson(link, domains, 0, createdAtOf(link.id));
  }

  /** Starts on those that wait, and returns once no more than `ahead` waves are under way. */
  async function saveWaiting(ahead = 0) {
    const wave = waiting.splice(0);
    const saved = createWithinQuota(spend, wave, save).then((results) =>
      results.forEach((result, place) => note(wave[place]!.at, result)),
    );
    // It is awaited later, and may fail before then.
    saved.catch(() => {});
    saving.push(saved);
    // Sends the wave off, so that Redis works on it while the next is checked.
    await nextTurn().then(() => nextTurn());
    while (saving.length > ahead) await saving.shift();
  }

  for (const [at, given] of bodies.entries()) {
    const wanted = attempt(() => {
      const body = validate(createBody, given);
      return { at, body, draft: links.draft(body, caller) };
    });
    if (wanted instanceof Problem) {
      note(at, wanted);
      continue;
    }
    // The link to reuse may be an earlier one of this request.
    if (wanted.body.reuse) await saveWaiting();
    const reused = wanted.body.reuse && (await links.findReusable(wanted.draft, wanted.body));
    if (reused) note(at, await links.presentOne(reused));
    else waiting.push(wanted);
    // Hashes queue with those of sign-ins, so a request keeps to one at a time.
    if (wanted.body.password) await saveWaiting();
    // A quota is spent in the request's order.
    else if (waiting.length === BATCH_SIZE) await saveWaiting(caller.trusted ? 3 : 0);
    if (ctx.res.closed) return;
  }
  await saveWaiting();
  sendJson(ctx, `{"items":[${items.join(',')}]}`);
}

export async function changeEach(
  { links }: Needs,
  caller: AccountCaller,
  names: LinkName[],
  change: (link: Link) => Promise<Link>,
): Promise<BulkJson> {
  async function changeOne(name: LinkName): Promise<LinkJson> {
    const { code, domain } = typeof name === 'string' ? { code: name, domain: null } : name;
    return links.presentOne(await change(await links.findControlled(caller, code, domain)));
  }

  const results: (LinkJson | Problem)[] = [];
  for (const wave of chunks(names, BATCH_SIZE))
    results.push(...(await Promise.all(wave.map((name) => changeOne(name).catch(asResult)))));
  return { items: results.map(itemOf) };
}

export function retagged(
  link: Link,
  { add, remove }: { add: string[]; remove: string[] },
  caller: AccountCaller,
): Link {
  refuseIfBlocked(link, caller);
  const tags = [...new Set([...(link.tags ?? []).filter((tag) => !remove.includes(tag)), ...add])];
  if (tags.length > MAX_TAGS)
    throw new Problem('ERR_INVALID_BODY', `A link has at most ${MAX_TAGS} tags. Remove some.`, { field: 'add' });
  return { ...link, tags: tags.length > 0 ? tags : undefined };
}
