import { problemJson } from '../platform/http/problem-response.ts';
import { Problem } from '../platform/problem.ts';
import { quotaProblem, type Usage } from '../quotas/usage.ts';

/** Links worked on together. More hold visits up, and outlive the young heap, which costs more than the batching saves. */
export const BATCH_SIZE = 125;

/** Turns a refusal into one item's result. Any other error is a fault, and fails the request. */
export function asResult(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}

export const itemOf = <Result>(result: Result | Problem) => (result instanceof Problem ? problemJson(result) : result);

export function attempt<Result>(work: () => Result): Result | Problem {
  try {
    return work();
  } catch (error) {
    return asResult(error);
  }
}

/** Spends up to `amount` of the caller's quota for new links, or refunds. Undefined where there is no quota. */
export type Spend = (amount: number) => Promise<Usage | undefined>;

/** Creates as many of the items as the quota allows, in order. What a refused item reserved goes to the next. */
export async function createWithinQuota<Item, Result>(
  spend: Spend,
  items: Item[],
  create: (item: Item) => Promise<Result>,
): Promise<(Result | Problem)[]> {
  const results: (Result | Problem)[] = [];
  while (results.length < items.length) {
    const waiting = items.slice(results.length);
    const usage = await spend(waiting.length);
    if (usage?.granted === 0) {
      const refusal = quotaProblem('QUOTA_ACCOUNT_CREATE', usage);
      return results.concat(waiting.map(() => refusal));
    }
    const wave = await Promise.all(waiting.slice(0, usage?.granted).map((item) => create(item).catch(asResult)));
    const refused = wave.filter((result) => result instanceof Problem).length;
    if (usage && refused > 0) await spend(-refused);
    results.push(...wave);
  }
  return results;
}
