import { creationAllowance } from '../links/access.ts';
import { linkJson } from '../links/link-json.ts';
import { createdAtOf } from '../links/link.ts';
import type { Draft } from '../links/links.ts';
import { createBody, type CreateBody, type LinkJson } from '../links/schemas.ts';
import { sendJson } from '../platform/http/reply.ts';
import type { AccountCaller, Context } from '../platform/http/route.ts';
import { validate } from '../platform/http/validate.ts';
import { Problem } from '../platform/problem.ts';
import { createTurns } from '../platform/turns.ts';
import { attempt, BATCH_SIZE, createWithinQuota, itemOf } from './each.ts';
import type { Needs } from './needs.ts';
import { createWaves } from './waves.ts';

interface Wanted {
  body: CreateBody;
  draft: Draft;
}

/** An item is still to be saved, or has its answer. */
type Item = Wanted | LinkJson | Problem;

const isWanted = (item: Item): item is Wanted => 'draft' in item;

/** A password waits for its hash, and `reuse` for the items before it. */
const mayWait = (given: unknown) =>
  Boolean((given as CreateBody | null)?.password || (given as CreateBody | null)?.reuse);

/** Whether no item has to wait for those before it, as each does under a quota. */
export const runsStraight = (caller: AccountCaller, bodies: unknown[]): boolean =>
  caller.trusted && !bodies.some(mayWait);

/** Answers `POST /bulk`. */
export function createBulkCreator({ links, domains, quotas }: Needs) {
  const inTurn = createTurns(Infinity);

  async function save(ctx: Context, { draft, body }: Wanted): Promise<LinkJson> {
    const { link } = await links.save(draft, {
      password: body.password,
      wait: false,
      beforeStoring: ctx.state.confirmCaller,
    });
    return linkJson(link, domains, 0, createdAtOf(link.id));
  }

  /** Gives the wave's items, each after a comma, as bytes: the garbage collector need not move those. */
  async function saveWave(ctx: Context, caller: AccountCaller, wave: Item[]): Promise<Buffer> {
    const spend = (amount: number) => quotas.adjust(ctx, creationAllowance(ctx, caller), amount);
    const saved = await createWithinQuota(spend, wave.filter(isWanted), (wanted) => save(ctx, wanted));
    let next = 0;
    const items = wave.map((item) => itemOf(isWanted(item) ? saved[next++]! : item));
    return Buffer.from(`,${JSON.stringify(items).slice(1, -1)}`);
  }

  return async (ctx: Context, caller: AccountCaller, bodies: unknown[]): Promise<void> => {
    const waiting: Item[] = [];
    const waves = createWaves<Buffer>();

    /** Starts on those that wait, and returns once they are saved or, with `mayOverlap`, there is room for more. */
    async function saveWaiting(mayOverlap = false) {
      if (waiting.length > 0) await waves.add(saveWave(ctx, caller, waiting.splice(0)));
      await waves.finish(mayOverlap);
    }

    async function startAll() {
      for (const given of bodies) {
        if (ctx.res.closed) return;
        const wanted = attempt(() => {
          const body = validate(createBody, given);
          return { body, draft: links.draft(body, caller) };
        });
        if (wanted instanceof Problem) {
          waiting.push(wanted);
          continue;
        }
        // The link to reuse may be an earlier one of this request.
        if (wanted.body.reuse) await saveWaiting();
        const reused = wanted.body.reuse && (await links.findReusable(wanted.draft, wanted.body));
        waiting.push(reused ? await links.presentOne(reused) : wanted);
        // Hashes queue with those of sign-ins, so a request keeps to one at a time.
        if (wanted.body.password) await saveWaiting();
        // A quota is spent in the request's order.
        else if (waiting.length >= BATCH_SIZE) await saveWaiting(caller.trusted);
      }
    }

    // Side by side, each request would outlive the young heap. One that has to wait between its links holds up no other.
    await (runsStraight(caller, bodies) ? inTurn('', startAll) : startAll());
    if (ctx.res.closed) return;
    await saveWaiting();
    const parts = waves.results.map((part, at) => (at === 0 ? part.subarray(1) : part));
    sendJson(ctx, Buffer.concat([Buffer.from('{"items":['), ...parts, Buffer.from(']}')]));
  };
}
