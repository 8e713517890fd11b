import { openJson } from './json.ts';
import type { Source } from './source.ts';
import { openTable } from './table.ts';
import type { Text } from './text.ts';

/** Recognises a file by its content, whatever its name or media type. */
export async function openSource(text: Text): Promise<Source> {
  let start = '';
  for await (const piece of text()) if ((start = piece.trimStart())) break;
  return /^(?:\{|\[\s*[{"\]])/.test(start) ? openJson(text, start) : openTable(text);
}
