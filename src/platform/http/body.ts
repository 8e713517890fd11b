import { Readable } from 'node:stream';
import bodyParser from 'koa-bodyparser';
import { Problem } from '../problem.ts';
import { SECOND } from '../time.ts';
import { cutOff } from './problem-response.ts';
import type { Context } from './route.ts';

const isJson = (ctx: Pick<Context, 'req' | 'is'>) =>
  ctx.req.headers['content-type'] === 'application/json' || Boolean(ctx.is('json', '+json'));

const parse = bodyParser({
  // The types ask for text, which would be parsed again for each request.
  jsonLimit: (2 ** 20) as unknown as string,
  formLimit: '16kb',
  detectJSON: isJson,
  onerror(error: Error & { status?: number }) {
    if (error.status === 413) throw new Problem('ERR_BODY_TOO_LARGE', 'Send at most 1 MB of JSON, or 16 KB of form.');
    throw new Problem('ERR_INVALID_BODY', 'The body is not a well-formed JSON object.');
  },
});

const nothingNext = () => Promise.resolve();

const BODY_MS = 10 * SECOND;
const SMALL_BYTES = 2 ** 13;
const BUDGET_BYTES = 2 ** 25;
let heldBytes = 0;

/** Many slow senders of large bodies could fill memory between them, so such bodies share a budget. */
async function withinBudget(ctx: Context, parsing: Promise<unknown>): Promise<void> {
  let bytes = 0;
  const count = (chunk: Buffer) => {
    bytes += chunk.length;
    heldBytes += chunk.length;
    if (heldBytes > BUDGET_BYTES && bytes > SMALL_BYTES)
      cutOff(ctx, new Problem('ERR_OVERLOADED', 'Too many large requests are arriving. Try again.'));
  };
  ctx.req.on('data', count);
  try {
    await parsing;
  } finally {
    ctx.req.off('data', count);
    heldBytes -= bytes;
  }
}

/** A file has longer, under the server's own limit. */
export function limitBodyTime(ctx: Context): void {
  if (ctx.req.complete) return;
  const expire = () =>
    ctx.req.complete || cutOff(ctx, new Problem('ERR_REQUEST_TIMEOUT', 'Send the whole body within 10 s.'));
  const timer = setTimeout(expire, BODY_MS).unref();
  ctx.req.once('close', () => clearTimeout(timer));
}

export const hasBody = ({ headers }: Context['req']): boolean =>
  headers['transfer-encoding'] !== undefined || (headers['content-length'] ?? '0') !== '0';

/** An absent body reads as `{}`. So would one of an unknown type to the parser, hence the check before it. */
export async function readBody(ctx: Context, allowForm = false): Promise<unknown> {
  if (!hasBody(ctx.req)) return {};
  if (!isJson(ctx) && !(allowForm && ctx.is('urlencoded'))) {
    throw new Problem('ERR_UNSUPPORTED_MEDIA_TYPE', 'Send the body as JSON, with Content-Type: application/json.');
  }
  // A small body could unpack to a large one, outside the budget.
  if (ctx.req.headers['content-encoding'] !== undefined && ctx.get('Content-Encoding') !== 'identity') {
    throw new Problem('ERR_UNSUPPORTED_MEDIA_TYPE', 'Send the body uncompressed.');
  }
  limitBodyTime(ctx);
  const parsing = parse(ctx, nothingNext);
  await (Number(ctx.req.headers['content-length']) <= SMALL_BYTES ? parsing : withinBudget(ctx, parsing));
  return ctx.request.body;
}

/** A file sent as the body, which fails with a problem past `maxMegabytes`. The connection stays up for the answer. */
export function streamBody(ctx: Context, maxMegabytes: number): Readable {
  const maxBytes = maxMegabytes * 2 ** 20;
  const tooLarge = () => new Problem('ERR_BODY_TOO_LARGE', `Send at most ${maxMegabytes} MB at a time.`);
  if (Number(ctx.get('Content-Length')) > maxBytes) throw tooLarge();

  async function* limited() {
    let bytes = 0;
    for await (const chunk of ctx.req.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > maxBytes) throw tooLarge();
      yield chunk;
    }
  }
  return Readable.from(limited(), { objectMode: false });
}
