import type { ProblemJson } from '../../platform/http/problem-response.ts';
import { ApiError, send } from '../lib/api.ts';
import type { Query } from '../lib/router.ts';

export interface ImportJson {
  format: string;
  dry_run: boolean;
  created: number;
  skipped: number;
  failed: number;
  problems: { line: number; code: string; detail: string }[];
  notes: string[];
}

export interface Progress {
  done: number;
  total: number;
}

interface Line {
  progress?: Progress;
  report?: ImportJson;
  problem?: ProblemJson;
}

async function* linesOf(response: Response): AsyncGenerator<Line> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop()!;
    for (const line of lines.filter(Boolean)) yield JSON.parse(line) as Line;
  }
}

export async function sendImport(
  file: File,
  query: Query,
  onProgress: (progress: Progress) => void,
): Promise<ImportJson> {
  const response = await send('POST', '/import', { query, body: file, accept: 'application/x-ndjson' });
  for await (const { progress, report, problem } of linesOf(response)) {
    if (problem) throw new ApiError(problem);
    if (report) return report;
    if (progress) onProgress(progress);
  }
  throw new Error('The connection ended before the import did. Look at your links before you try again.');
}
