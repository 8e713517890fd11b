import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { MAX_IMPORT_MB } from '../../transfer/limit.ts';
import type { ImportLine, ImportReport } from '../../transfer/schemas.ts';
import { connect, type Api, type Call } from '../client/api.ts';
import { addReport, isOwnExport, partsOf, type Part } from '../client/backup-parts.ts';
import { EXIT, Failure, failureOf } from '../failure.ts';
import { print, printJson, printTable } from '../output.ts';
import { progressBar, type Bar } from '../progress.ts';

const MAX_BYTES = MAX_IMPORT_MB * 2 ** 20;
const PART_BYTES = MAX_BYTES / 2;

interface Options {
  dryRun?: boolean;
  map?: string[];
  dateOrder?: string;
  tz?: string;
  json?: boolean;
}

/** What to send, and the size of a part where it is known. */
async function* uploadsOf(path = '-'): AsyncGenerator<Part & { size?: number }> {
  const whole = { repeated: 0, shift: 0 };
  if (path === '-') return yield { ...whole, body: process.stdin };
  const file = await open(path);
  const info = await file.stat();
  if (info.isDirectory()) throw new Failure(`${path} is a folder. Give a file.`, EXIT.usage);
  if (info.size <= MAX_BYTES) return yield { ...whole, body: file.createReadStream(), size: info.size };

  const { buffer } = await file.read({ position: 0 });
  if (!isOwnExport(buffer.toString()))
    throw new Error(`${path} is over ${MAX_IMPORT_MB} MB. Split it, with the header in each part.`);
  yield* partsOf(file.createReadStream({ start: 0 }), PART_BYTES);
}

async function send(api: Api, query: Call['query'], { body, size }: Part & { size?: number }, bar: Bar) {
  async function* file() {
    let sent = 0;
    for await (const chunk of body) {
      bar.show(size ? 'Sending' : 'Bytes sent:', (sent += chunk.length), size);
      yield chunk;
    }
  }

  const headers = { Accept: 'application/x-ndjson', 'Content-Type': 'application/octet-stream' };
  const input = await api.open('POST', '/import', { query, headers, file: file(), isSlow: true });
  try {
    for await (const text of createInterface({ input })) {
      const line = JSON.parse(text) as ImportLine;
      if ('report' in line) return line.report;
      if ('problem' in line) throw failureOf(line.problem);
      bar.show(query!.dry_run ? 'Checking' : 'Importing', line.progress.done, line.progress.total);
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
  }
  throw new Failure('The connection was lost. Run the same import again to finish it.', EXIT.unavailable);
}

function printReport({ format, dry_run, created, skipped, failed, problems, notes }: ImportReport): void {
  const counts = `${created} ${dry_run ? 'would be created' : 'created'}, ${skipped} skipped, ${failed} failed`;
  print(`${dry_run ? 'Dry run of' : 'Imported'} ${format}: ${counts}.`);
  for (const note of notes) print(`- ${note}`);
  if (problems.length === 0) return;
  print();
  printTable([['LINE', 'PROBLEM'], ...problems.map(({ line, detail }) => [line, detail])], false);
}

export async function importFile(
  path: string | undefined,
  { dryRun, map, dateOrder, tz, json }: Options,
): Promise<void> {
  if (!path && process.stdin.isTTY) throw new Failure('Give a file, or pipe one in.', EXIT.usage);
  const api = connect();
  // A refusal that comes during an upload can be lost with the connection.
  await api.send('GET', '/account');
  const query = { dry_run: dryRun, map, date_order: dateOrder, tz };
  const bar = await progressBar();
  let whole: ImportReport | undefined;
  for await (const part of uploadsOf(path)) {
    const report = await send(api, query, part, bar).finally(() => bar.stop());
    if (whole) addReport(whole, report, part);
    else whole = report;
  }

  if (json) printJson(whole);
  else printReport(whole!);
  if (whole!.failed > 0) process.exitCode = EXIT.refused;
}
