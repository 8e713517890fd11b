import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Link } from '../../links/link.ts';
import { addStandingHeaders } from '../../platform/http/reply.ts';
import type { AccountCaller, Context } from '../../platform/http/route.ts';
import { isoTime } from '../../platform/time.ts';
import type { Needs } from '../needs.ts';
import type { ExportQuery } from '../schemas.ts';
import { csvOf } from './csv.ts';
import { backupOf, linkLinesOf } from './json-lines.ts';

const TYPES = { csv: 'text/csv; charset=utf-8', jsonl: 'application/jsonl; charset=utf-8' };

async function* runsOf({ linkStore }: Needs, owner?: string): AsyncGenerator<Link[]> {
  for await (const { links } of linkStore.walk({ owner }))
    yield owner ? links.filter((link) => link.owner === owner) : links;
}

function textOf(needs: Needs, caller: AccountCaller, { format, scope }: ExportQuery): AsyncGenerator<string> {
  const whole = scope === 'instance';
  const runs = runsOf(needs, whole ? undefined : caller.id);
  if (format === 'csv') return csvOf(needs, runs, whole);
  return whole ? backupOf(needs, runs) : linkLinesOf(needs, runs);
}

export async function answerExport(needs: Needs, ctx: Context, caller: AccountCaller, query: ExportQuery) {
  const name = query.scope === 'instance' ? 'instance' : 'links';
  ctx.attachment(`shorthop-${name}-${isoTime(Date.now()).slice(0, 10)}.${query.format}`);
  ctx.set('Content-Type', TYPES[query.format]);
  addStandingHeaders(ctx);
  ctx.respond = false;
  if (ctx.method === 'HEAD') return void ctx.res.end();
  // A failure breaks the connection, so that no client takes part of a file for the whole.
  await pipeline(Readable.from(textOf(needs, caller, query), { highWaterMark: 1 }), ctx.res).catch((err: unknown) =>
    needs.log.warn({ err, id: ctx.state.requestId }, 'An export was cut short'),
  );
}
