import { creationAllowance } from '../../links/access.ts';
import { streamBody } from '../../platform/http/body.ts';
import { problemJson } from '../../platform/http/problem-response.ts';
import { addStandingHeaders } from '../../platform/http/reply.ts';
import { isAdmin, type AccountCaller, type Context } from '../../platform/http/route.ts';
import { Problem } from '../../platform/problem.ts';
import type { Spend } from '../each.ts';
import { MAX_IMPORT_MB } from '../limit.ts';
import type { Needs } from '../needs.ts';
import { dateReader } from '../read/dates.ts';
import { openSource } from '../read/open.ts';
import { spool, type Text } from '../read/text.ts';
import type { ImportLine, ImportQuery, ImportReport, Progress } from '../schemas.ts';
import { placeHosts } from './hosts.ts';
import type { Job } from './job.ts';
import { createReport } from './report.ts';
import { importRows } from './run.ts';
import { dateOrderOf, surveyOf } from './survey.ts';

const PROGRESS_EVERY_MS = 100;
const NDJSON = 'application/x-ndjson';

type Run = (onProgress: (progress: Progress) => void) => Promise<ImportReport>;

/** Counts down from what remains of the quota, and spends none of it. */
async function pretending(spend: Spend): Promise<Spend> {
  const usage = await spend(0);
  let remaining = usage?.remaining ?? Infinity;
  return async (amount) => {
    const granted = Math.min(amount, remaining);
    remaining -= granted;
    return usage && { ...usage, granted, remaining };
  };
}

/** Reads the whole file once, and refuses it before anything is written if it cannot be imported as it stands. */
async function prepare(
  needs: Needs,
  ctx: Context,
  caller: AccountCaller,
  query: ImportQuery,
  text: Text,
): Promise<Run> {
  const { domains, quotas, sweeps } = needs;
  const left = new AbortController();
  if (ctx.res.closed) left.abort();
  ctx.res.once('close', () => left.abort());

  const source = await openSource(text, isAdmin(caller));
  const survey = await surveyOf(source, domains.policy, left.signal);
  const report = createReport(source, query.dry_run);
  const readDate = dateReader(query.date_order ?? dateOrderOf(survey, source), query.tz, () => {
    if (!query.tz) report.note('Times that name no zone were read as UTC.');
  });
  await domains.sync();
  const restoring = survey.isBackup && isAdmin(caller);
  const spend: Spend = (amount) => quotas.adjust(ctx, creationAllowance(ctx, caller), amount);
  const coming = restoring ? survey.domains : new Set<string>();
  const job: Job = {
    ...needs,
    caller,
    report,
    restoring,
    dryRun: query.dry_run,
    signal: left.signal,
    confirmCaller: ctx.state.confirmCaller,
    // A backup's link can lead to one of its domains, if that was added after the link.
    policy: { ...domains.policy, isOwnHost: (host) => !coming.has(host) && domains.policy.isOwnHost(host) },
    spend: query.dry_run ? await pretending(spend) : spend,
    domainIds: placeHosts(survey, coming, query.map ?? [], domains, report),
  };

  return async (onProgress) => {
    const total = survey.rows;
    onProgress({ done: 0, total });
    const run = () => importRows(job, source, survey, readDate, (done) => onProgress({ done, total }));
    await (restoring && !job.dryRun ? sweeps.around({}, run) : run());
    return report.json();
  };
}

async function streamProgress({ log }: Needs, ctx: Context, run: Run): Promise<void> {
  addStandingHeaders(ctx);
  ctx.respond = false;
  ctx.res.writeHead(200, { 'Content-Type': NDJSON, 'X-Accel-Buffering': 'no' });
  const send = (line: ImportLine) => ctx.res.write(`${JSON.stringify(line)}\n`);
  let sentAt = 0;
  try {
    const report = await run((progress) => {
      if (progress.done < progress.total && Date.now() - sentAt < PROGRESS_EVERY_MS) return;
      sentAt = Date.now();
      send({ progress });
    });
    send({ report });
  } catch (err) {
    const id = ctx.state.requestId;
    if (!(err instanceof Problem) && !ctx.res.closed) log.error({ err, id }, 'An import failed');
    const problem =
      err instanceof Problem ? err : new Problem('ERR_INTERNAL', `The import failed. Quote request ${id}.`);
    send({ problem: problemJson(problem) });
  }
  ctx.res.end();
}

export async function answerImport(needs: Needs, ctx: Context, caller: AccountCaller, query: ImportQuery) {
  const upload = await spool(streamBody(ctx, MAX_IMPORT_MB));
  try {
    const run = await prepare(needs, ctx, caller, query, upload.text);
    return await (ctx.get('Accept').includes(NDJSON) ? streamProgress(needs, ctx, run) : run(() => {}));
  } finally {
    await upload.close();
  }
}
