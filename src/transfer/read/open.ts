import { openJson } from './json.ts';
import type { Source } from './source.ts';
import { openTable } from './table.ts';
import type { Text } from './text.ts';

/** What one create can send. A link's line is longer only for its stats. */
const MAX_USER_LINE = 2 ** 20;

/** Recognises a file by its content, whatever its name or media type. */
export async function openSource(text: Text, forAdmin: boolean): Promise<Source> {
  let start = '';
  for await (const piece of text()) if ((start = piece.trimStart())) break;
  return /^(?:\{|\[\s*[{"\]])/.test(start)
    ? openJson(text, start, forAdmin ? Infinity : MAX_USER_LINE)
    : openTable(text);
}
