import { answerCreate } from '../links/create-request.ts';
import { createAttemptMemo } from '../links/idempotency.ts';
import { createBody } from '../links/schemas.ts';
import { chunks } from '../platform/batch.ts';
import type { AccountCaller, Context } from '../platform/http/route.ts';
import { validate } from '../platform/http/validate.ts';
import { digest } from '../platform/secrets.ts';
import { runsStraight } from './bulk-create.ts';
import { asResult, BATCH_SIZE, itemOf } from './each.ts';
import type { Needs } from './needs.ts';

/** Answers a `POST /bulk` that has an Idempotency-Key. Each item is a create with a key of its own, made from that one. */
export async function createEachOnce(
  needs: Needs,
  ctx: Context,
  caller: AccountCaller,
  bodies: unknown[],
  key: string,
) {
  const create = async (given: unknown, at: number) =>
    answerCreate(needs, ctx, caller, validate(createBody, given), digest(`${at} ${key}`));
  await createAttemptMemo(needs.writes, caller.id, key, bodies).claim();
  const items = [];
  for (const wave of chunks([...bodies.entries()], runsStraight(caller, bodies) ? BATCH_SIZE : 1)) {
    if (ctx.res.closed) break;
    items.push(...(await Promise.all(wave.map(([at, given]) => create(given, at).catch(asResult)))));
  }
  return { items: items.map(itemOf) };
}
