import { MAX_RECORD_LENGTH, unreadable, type Text } from './text.ts';

/** Where the APIs of Shlink, Kutt, YOURLS and Shorthop list their links. */
const LISTS = /^"(?:data|links|items|urls|result|shortUrls)"$/;
const TOKEN = /"(?:total|totalItems|total_links)"\s?:\s?"?(\d+)"?|"[^"\\]*(?:\\.[^"\\]*)*"|["[\]{}]/g;
/** Enough to see a total whole. */
const LOOKAHEAD = 64;
const MAX_DEPTH = 32;
const MAX_LENGTH = MAX_RECORD_LENGTH / 8;

export interface JsonRecord {
  line: number;
  json: string;
}

/**
 * Cuts the links out of a JSON document, or of several pages joined in one file, without holding all of it: parsing
 * 200 MB at once would stop redirects for seconds. A link is an object straight inside a list, or a URL in an array.
 */
export async function* recordsOf(text: Text, onTotal: (total: number) => void): AsyncGenerator<JsonRecord[]> {
  const tokens = new RegExp(TOKEN);
  const open: { closer: string; isList: boolean }[] = [];
  let [buffer, scanned, key] = ['', 0, ''];
  let [line, counted] = [1, 0];
  let record: { start: number; depth: number } | undefined;

  function lineAt(index: number): number {
    for (; counted < index; counted++) if (buffer.charCodeAt(counted) === 10) line++;
    return line;
  }

  function scan(end: number): JsonRecord[] {
    const found: JsonRecord[] = [];
    tokens.lastIndex = scanned;
    for (
      let match;
      (match = tokens.exec(buffer)) && match.index < end && match[0] !== '"';
      scanned = tokens.lastIndex
    ) {
      const [token, total] = match;
      const parent = open.at(-1);
      if (token === '{' || token === '[') {
        // `shortUrls` is Shlink's wrapper around the list and its page numbers.
        const isList = parent ? LISTS.test(key) && (token === '[' || key !== '"shortUrls"') : token === '[';
        if (!record && parent?.isList && token === '{') record = { start: match.index, depth: open.length };
        if (open.push({ closer: token === '{' ? '}' : ']', isList }) > MAX_DEPTH)
          throw unreadable(`The JSON is nested more than ${MAX_DEPTH} deep on line ${lineAt(match.index)}.`);
      } else if (token === '}' || token === ']') {
        if (open.pop()?.closer !== token)
          throw unreadable(`The JSON has a "${token}" out of place on line ${lineAt(match.index)}.`);
        if (record?.depth !== open.length) continue;
        found.push({ line: lineAt(record.start), json: buffer.slice(record.start, tokens.lastIndex) });
        record = undefined;
      } else if (record) continue;
      else if (total) onTotal(Number(total));
      else if (parent?.isList && parent.closer === ']')
        found.push({ line: lineAt(match.index), json: `{"url":${token}}` });
      else key = token;
    }
    const keep = record?.start ?? scanned;
    lineAt(keep);
    [buffer, scanned, counted] = [buffer.slice(keep), scanned - keep, 0];
    if (record) record.start = 0;
    if (buffer.length > MAX_LENGTH) throw unreadable(`The JSON value on line ${line} is longer than 2 MB.`);
    return found;
  }

  for await (const piece of text()) {
    buffer += piece;
    yield scan(buffer.length - LOOKAHEAD);
  }
  yield scan(Infinity);
  if (open.length > 0)
    throw unreadable(`The JSON breaks off, or lacks a quotation mark or bracket, after line ${line}. Export it again.`);
}
