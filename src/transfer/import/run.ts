import { chunks } from '../../platform/batch.ts';
import { isAdmin } from '../../platform/http/route.ts';
import { asResult, BATCH_SIZE } from '../each.ts';
import type { Row, Source } from '../read/source.ts';
import { createWaves } from '../waves.ts';
import { foreignRowReader } from './foreign-row.ts';
import { createHeldBack } from './held-back.ts';
import type { Candidate, Job } from './job.ts';
import { ownLinkOf } from './own-line.ts';
import { createRestorer } from './restore.ts';
import type { Survey } from './survey.ts';
import { createWriter } from './writer.ts';

/** Imports every row, and tells `onProgress` how many have been dealt with. */
export async function importRows(
  job: Job,
  source: Source,
  survey: Survey,
  readDate: (text: string) => number,
  onProgress: (done: number) => void,
): Promise<void> {
  const { report, settings, accounts } = job;
  const writer = createWriter(job, survey.links, settings.JWT_SECRET ?? (await accounts.signingKey()));
  const restorer = createRestorer(job);
  const readForeign = foreignRowReader(job, source, readDate);

  /** A refusal fails its row. An outage ends the import, which can be run again. */
  function failRow({ line, fields }: Row, error: unknown) {
    const problem = asResult(error);
    if (problem.status >= 500) throw problem;
    report.fail(line, problem, fields?.code ?? fields?.shortUrl ?? fields?.url);
  }

  async function candidatesIn(rows: Row[]): Promise<Candidate[]> {
    const others = rows.filter(({ own }) => own && own.type !== 'link');
    const restore = (row: Row) => restorer.restore(row.own!).catch((error) => failRow(row, error));
    // Adding a domain counts and settles, so those go one at a time.
    for (const row of others) if (row.own!.type === 'domain') await restore(row);
    await Promise.all(others.filter(({ own }) => own!.type !== 'domain').map(restore));
    if (isAdmin(job.caller)) await restorer.findOwners(rows.map(({ own }) => own?.owner));

    const candidates: Candidate[] = [];
    for (const row of rows) {
      try {
        if (row.problem) throw row.problem;
        if (row.fields) readForeign(row.fields, row.line, candidates);
        else if (row.own!.type === 'link') candidates.push(ownLinkOf(job, row, restorer.ownerIds));
      } catch (error) {
        failRow(row, error);
      }
    }
    return candidates;
  }

  const waves = createWaves<void>();
  const heldBack = createHeldBack();
  // A quota is spent in the file's order.
  const mayReorder = job.caller.trusted;
  let done = 0;
  // A row can have several links.
  let rowsHeld = 0;

  async function write(fresh: Candidate[], rowCount: number) {
    await writer.write(fresh);
    onProgress((done += rowCount));
  }

  async function take(candidates: Candidate[], rowCount: number) {
    const fresh = await writer.sift(candidates);
    const due = mayReorder && !job.dryRun ? heldBack.holdSome(fresh) : fresh;
    const held = Math.min(rowCount, fresh.length - due.length);
    rowsHeld += held;
    await write(due, rowCount - held);
  }

  async function writeHeldBack() {
    await waves.finish();
    for (const fresh of heldBack.release()) {
      job.signal.throwIfAborted();
      await waves.finish(true);
      const rowCount = Math.min(rowsHeld, fresh.length);
      rowsHeld -= rowCount;
      await waves.add(write(fresh, rowCount));
    }
  }

  try {
    for await (const run of source.rows()) {
      for (const rows of chunks(run, BATCH_SIZE)) {
        job.signal.throwIfAborted();
        await job.confirmCaller();
        const candidates = await candidatesIn(rows);
        await waves.finish(mayReorder);
        await waves.add(take(candidates, rows.length));
        if (heldBack.isFull()) await writeHeldBack();
      }
    }
    await writeHeldBack();
    await waves.finish();
  } finally {
    await waves.settle();
  }
}
