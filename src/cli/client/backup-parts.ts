import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { ImportReport } from '../../transfer/schemas.ts';

// An instance can outgrow what one import takes, and its backup must still restore. Shorthop's own JSON Lines go in
// parts, each a whole backup: the lines that links refer to, some links, and an end.

const PREAMBLE = /^\{"type":"(?:instance|domain|account)"/;
const PIECE_LENGTH = 2 ** 16;
const TALLY = /^(.+): (\d+)\.$/;

export const isOwnExport = (start: string): boolean => /^\{"type":"(?:instance|link)"/.test(start);

export interface Part {
  body: AsyncIterable<Buffer | string>;
  /** How many of its first lines were sent before. */
  repeated: number;
  /** What to add to its line numbers. */
  shift: number;
}

/** Each part must be read to its end before the next is asked for. */
export async function* partsOf(input: Readable, partBytes: number): AsyncGenerator<Part> {
  const lines = createInterface({ input, crlfDelay: Infinity })[Symbol.asyncIterator]();
  const preamble: string[] = [];
  let next = await lines.next();
  for (; !next.done && PREAMBLE.test(next.value); next = await lines.next()) preamble.push(`${next.value}\n`);
  let sent = 0;

  async function* body() {
    let piece = preamble.join('');
    for (let bytes = 0; !next.done && bytes < partBytes; next = await lines.next(), sent++) {
      bytes += Buffer.byteLength(next.value) + 1;
      piece += `${next.value}\n`;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = '';
    }
    yield next.done || preamble.length === 0 ? piece : `${piece}{"type":"end"}\n`;
  }

  do yield { body: body(), repeated: sent && preamble.length, shift: sent };
  while (!next.done);
}

/** Adds a later part's report to that of the parts before. */
export function addReport(whole: ImportReport, part: ImportReport, { repeated, shift }: Part): void {
  const problems = part.problems.filter(({ line }) => line > repeated);
  whole.created += part.created;
  whole.skipped += part.skipped;
  whole.failed += part.failed - (part.problems.length - problems.length);
  whole.problems.push(...problems.map((problem) => ({ ...problem, line: problem.line + shift })));
  for (const note of part.notes) {
    const [, what, count] = TALLY.exec(note) ?? [];
    const at = whole.notes.findIndex((other) => other === note || (what && other.startsWith(`${what}: `)));
    if (at < 0) whole.notes.push(note);
    else if (what && !/^(?:Accounts|Domains)/.test(what))
      whole.notes[at] = `${what}: ${Number(TALLY.exec(whole.notes[at]!)![2]) + Number(count)}.`;
  }
}
