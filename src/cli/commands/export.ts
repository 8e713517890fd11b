import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { connect } from '../client/api.ts';
import { EXIT, Failure } from '../failure.ts';
import { print, warn } from '../output.ts';
import { progressBar } from '../progress.ts';

interface Options {
  output?: string;
  format?: string;
  instance?: boolean;
}

async function* withProgress(response: IncomingMessage): AsyncGenerator<Buffer> {
  const bar = await progressBar();
  let bytes = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      bar.show('Bytes exported:', (bytes += chunk.length));
      yield chunk;
    }
  } catch {
    throw new Failure('The export broke off, and is not complete. Try again.', EXIT.unavailable);
  } finally {
    bar.stop();
  }
}

/** The file gets its name once it is whole, so a failure leaves the last backup as it was. It can hold hashes. */
async function save(chunks: AsyncIterable<Buffer>, path: string): Promise<void> {
  const isDevice = (await stat(path).catch(() => undefined))?.isFile() === false;
  if (isDevice) return pipeline(chunks, createWriteStream(path));
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline(chunks, createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  warn(`Saved ${path}`);
}

export async function exportLinks({ output = '-', format, instance }: Options): Promise<void> {
  if (/\.(?:xlsx?|ods|tsv)$/i.test(output))
    throw new Failure('-o: an export is CSV or JSON Lines. Name it .csv, which spreadsheets open.', EXIT.usage);
  const byName = /\.csv$/i.test(output) ? 'csv' : /\.(?:nd)?jsonl?$/i.test(output) || instance ? 'jsonl' : 'csv';
  const query = { format: format ?? byName, scope: instance ? 'instance' : undefined };
  if (instance && query.format === 'csv') warn('CSV lists the links, and is no backup. For one, use a .jsonl file.');
  const input = await connect().open('GET', '/export', { query, isSlow: true });
  if (output !== '-') await save(withProgress(input), output);
  else if (!process.stdout.isTTY) await pipeline(withProgress(input), process.stdout);
  else for await (const line of createInterface({ input, crlfDelay: Infinity })) print(line);
}
