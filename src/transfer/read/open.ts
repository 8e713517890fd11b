import { openJson } from './json.ts';
import type { Source } from './source.ts';
import { openTable } from './table.ts';
import { unreadable, type Text } from './text.ts';

/** What one create can send. A link's line is longer only for its stats. */
const MAX_USER_LINE = 2 ** 20;

const FORM_UPLOAD = /^--\S+\r\ncontent-disposition:/i;
/** What `curl -d` makes of lines. A URL inside another follows a separator, not a letter or digit. */
const RUN_TOGETHER = /[a-z\d]https?:\/\//i;

/** Recognises a file by its content, whatever its name or media type. */
export async function openSource(text: Text, forAdmin: boolean): Promise<Source> {
  let start = '';
  for await (const piece of text()) if ((start = piece.trimStart())) break;
  if (/^(?:\{|\[\s*[{"\]])/.test(start)) return openJson(text, start, forAdmin ? Infinity : MAX_USER_LINE);
  if (FORM_UPLOAD.test(start) || (!/[\r\n]/.test(start) && RUN_TOGETHER.test(start)))
    throw unreadable(
      'The file came in a form, or lost its line breaks. Send it as the body; in curl, with --data-binary @FILE.',
    );
  return openTable(text);
}
