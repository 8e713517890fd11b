import type { ImportLine, ImportReport, Progress } from '../../transfer/schemas.ts';
import { ApiError, send } from '../lib/api.ts';
import type { Query } from '../lib/router.ts';

async function* linesOf(response: Response): AsyncGenerator<ImportLine> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop()!;
    for (const line of lines.filter(Boolean)) yield JSON.parse(line) as ImportLine;
  }
}

export async function sendImport(
  file: File,
  query: Query,
  onProgress: (progress: Progress) => void,
): Promise<ImportReport> {
  const response = await send('POST', '/import', { query, body: file, accept: 'application/x-ndjson' });
  for await (const line of linesOf(response)) {
    if ('problem' in line) throw new ApiError(line.problem);
    if ('report' in line) return line.report;
    onProgress(line.progress);
  }
  throw new Error('The connection ended before the import did. Look at your links before you try again.');
}
