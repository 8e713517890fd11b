import type { Problem } from '../../platform/problem.ts';
import { detached } from '../../platform/text.ts';
import { quoted, type Product, type Source } from '../read/source.ts';
import type { ImportReport } from '../schemas.ts';

const MAX_PROBLEMS = 1000;

const NOT_CARRIED: Partial<Record<`${Product}-${Source['kind']}`, string>> = {
  'bitly-csv': "Bitly's file has no click history, expiry dates, redirect rules or QR designs.",
  'shlink-csv':
    "Shlink's CSV has no visit history, validity dates, visit limits or redirect rules. Its API's JSON has the dates " +
    'and limits. Queries are forwarded, as Shlink does by default.',
  'shlink-json': "Shlink's JSON has no visit history or redirect rules.",
  'dub-csv':
    "Dub's file has no click history, passwords, expiry dates or targeting. Set again any that a link had there.",
  'yourls-csv': "YOURLS's file has no click history, and nothing that a plugin added, such as passwords or expiry.",
  'yourls-json': "YOURLS's JSON has no click history, and nothing that a plugin added, such as passwords or expiry.",
  'kutt-json': "Kutt's JSON has no visit history or passwords.",
  'shorthop-csv': "Shorthop's CSV has no click history, passwords or owners. Its JSON Lines export has.",
};

export type Report = ReturnType<typeof createReport>;

export function createReport(source: Source, dryRun: boolean) {
  const counts = { created: 0, skipped: 0, failed: 0 };
  const tallies = new Map<string, number>();
  let problems: ImportReport['problems'] = [];
  const firstProblems = () => problems.sort((a, b) => a.line - b.line).slice(0, MAX_PROBLEMS);

  /** Counts something that the notes will give as "`what`: N." */
  const tally = (what: string, count = 1) => void tallies.set(what, (tallies.get(what) ?? 0) + count);

  return {
    tally,
    note: (text: string) => void source.notes.add(text),

    created(): void {
      counts.created++;
    },

    skip(why: string): void {
      counts.skipped++;
      tally(`Skipped as ${why}`);
    },

    /** A JSON document is often one line, so there the link's `name` is given too. */
    fail(line: number, { code, message }: Problem, name?: unknown): void {
      counts.failed++;
      // Rows fail at different steps, so not quite in order.
      if (problems.length >= MAX_PROBLEMS && line >= problems[MAX_PROBLEMS - 1]!.line) return;
      const detail = name && source.kind === 'json' && message[0] !== '"' ? `${quoted(name)}: ${message}` : message;
      if (problems.push({ line, code, detail: detached(detail) }) % MAX_PROBLEMS === 0) problems = firstProblems();
    },

    json(): ImportReport {
      const format = source.product ? (`${source.product}-${source.kind}` as const) : source.kind;
      const notes = [
        NOT_CARRIED[format as keyof typeof NOT_CARRIED] ?? [],
        ...source.notes,
        ...Array.from(tallies, ([what, count]) => `${what}: ${count}.`).sort(),
        counts.failed > MAX_PROBLEMS ? 'Only the first 1,000 failures are listed.' : [],
      ].flat();
      return { format, dry_run: dryRun, ...counts, problems: firstProblems(), notes };
    },
  };
}
