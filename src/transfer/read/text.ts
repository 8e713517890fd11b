import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '../../platform/problem.ts';

const CHUNK_BYTES = 2 ** 16;
/** A link's line in a backup holds all its stats. */
export const MAX_RECORD_LENGTH = 2 ** 24;

/** Reads a file's text from the start, in pieces, as often as it is called. */
export type Text = () => AsyncGenerator<string>;

export const unreadable = (detail: string, field?: string): Problem =>
  new Problem('ERR_INVALID_FILE', detail, field ? { field } : {});

/** Keeps an upload on disk, as it is read twice. The file has no name once it is open, so not even a crash leaves it. */
export async function spool(body: AsyncIterable<Buffer>): Promise<{ text: Text; close: () => Promise<void> }> {
  const path = join(tmpdir(), `shorthop-import-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  try {
    await unlink(path);
    for await (const chunk of body) await file.appendFile(chunk);
  } catch (error) {
    await file.close();
    throw error;
  }

  async function* text() {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    const buffer = Buffer.alloc(CHUNK_BYTES);
    for (let position = 0, more = true; more;) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
      position += bytesRead;
      more = bytesRead > 0;
      let piece;
      try {
        piece = decoder.decode(buffer.subarray(0, bytesRead), { stream: more });
      } catch {
        throw unreadable('The file is not UTF-8 text. Unpack it, or save it with the encoding UTF-8 ("CSV UTF-8").');
      }
      yield piece;
    }
  }
  return { text, close: () => file.close() };
}

/** Every line, blank ones too, in runs. */
export async function* linesOf(text: Text): AsyncGenerator<string[]> {
  let rest = '';
  let afterReturn = false;
  let count = 0;
  for await (const piece of text()) {
    const lines = (afterReturn && piece[0] === '\n' ? piece.slice(1) : piece).split(/\r\n?|\n/);
    afterReturn = piece.endsWith('\r');
    lines[0] = rest + lines[0]!;
    if (lines[0].length > MAX_RECORD_LENGTH) throw unreadable(`Line ${count + 1} is longer than 16 MB.`);
    rest = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (rest) yield [rest];
}
