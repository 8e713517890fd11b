import type { LinkJson } from '../../links/schemas.ts';
import type { ProblemJson } from '../../platform/http/problem-response.ts';
import type { BulkJson } from '../../transfer/schemas.ts';
import { EXIT, Failure, failureOf } from '../failure.ts';
import { warn } from '../output.ts';
import type { Api } from './api.ts';

const MAX_ITEMS = 1000;
const MAX_BYTES = 10 ** 6;

/** The arguments, or without any the lines of standard input. */
export async function givenOrPiped(given: string[], what: string): Promise<string[]> {
  if (given.length > 0 && given.join() !== '-') return given;
  if (given.length === 0 && process.stdin.isTTY) throw new Failure(`Give ${what}, or pipe some in.`, EXIT.usage);
  const text = Buffer.concat(await process.stdin.toArray()).toString();
  return text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
}

export const isProblem = (result: object): result is ProblemJson => 'detail' in result;

/** Turns a refusal of one item into its result, so that the rest go on. */
export function problemIn(error: unknown): ProblemJson {
  if (error instanceof Failure && error.problem) return error.problem;
  throw error;
}

export function reportProblem(item: string, problem: ProblemJson): void {
  const failure = failureOf(problem);
  for (const line of `${item}: ${failure.message}`.split('\n')) warn(line);
  process.exitCode ??= failure.exitCode;
}

function* requestsOf(items: unknown[]): Generator<unknown[]> {
  let [first, bytes] = [0, 0];
  for (const [at, item] of items.entries()) {
    const size = Buffer.byteLength(JSON.stringify(item)) + 1;
    if (at > first && (at - first === MAX_ITEMS || bytes + size > MAX_BYTES)) {
      yield items.slice(first, at);
      [first, bytes] = [at, 0];
    }
    bytes += size;
  }
  if (first < items.length) yield items.slice(first);
}

/** Sends any number of items to a bulk route, and gives each one's result with its place. */
export async function* inBulk(
  api: Api,
  path: string,
  items: unknown[],
): AsyncGenerator<[LinkJson | ProblemJson, number]> {
  const bar = await (await import('../progress.ts')).progressBar();
  let done = 0;
  for (const links of requestsOf(items)) {
    if (links.length < items.length) bar.show('Sending', done, items.length);
    const reply = await api.send<BulkJson>('POST', path, { json: { links }, isSlow: true }).finally(() => bar.stop());
    for (const result of reply.items) yield [result, done++];
  }
}
