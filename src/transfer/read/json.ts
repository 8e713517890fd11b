import { Problem } from '../../platform/problem.ts';
import { columnsOf, unreadNote, type Columns } from './columns.ts';
import { recordsOf, type JsonRecord } from './json-records.ts';
import type { Fields, Row, Source } from './source.ts';
import { linesOf, unreadable, type Text } from './text.ts';

type JsonObject = Record<string, unknown>;

const MAX_SHAPES = 100;
const MAX_SHAPE_LENGTH = 2 ** 13;

function objectIn(json: string): JsonObject | undefined {
  try {
    const value = JSON.parse(json) as unknown;
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

/** Shlink keeps limits and visits a level down. */
function flattened(object: JsonObject): JsonObject {
  if (!('shortCode' in object)) return object;
  const { meta, visitsSummary, ...others } = object as { meta?: object; visitsSummary?: { total?: number } };
  return { ...others, ...(typeof meta === 'object' && meta), ...(visitsSummary && { visits: visitsSummary.total }) };
}

const malformed = (line: number): Row => ({
  line,
  problem: unreadable('This is not a well-formed JSON object. Look for a missing or extra comma or quotation mark.'),
});

/** Reads objects as rows whose keys are the header. The first with a destination says whose file it is. */
function rowReader(source: Source): (record: JsonRecord) => Row {
  const shapes = new Map<string, Columns | undefined>();

  function columnsFor(keys: string[]): Columns | undefined {
    const shape = keys.join();
    if (shapes.has(shape)) return shapes.get(shape);
    const columns = columnsOf(keys);
    if (shapes.size >= MAX_SHAPES || shape.length > MAX_SHAPE_LENGTH) return columns;
    shapes.set(shape, columns);
    source.product ??= columns?.product;
    if (columns?.unread.length && source.notes.size < 5) source.notes.add(unreadNote(columns.unread));
    return columns;
  }

  return ({ line, json }) => {
    const parsed = objectIn(json);
    if (!parsed) return malformed(line);
    const object = flattened(parsed);
    const columns = columnsFor(Object.keys(object));
    if (!columns) return { line, problem: unreadable('This object has no destination, such as "url".') };
    const values = Object.values(object);
    const fields: Fields = {};
    for (const [field, place] of columns.places) fields[field] = values[place];
    return { line, fields };
  };
}

function openLines(text: Text, isOwn: boolean, maxLength: number): Source {
  const source: Source = { kind: 'jsonl', product: isOwn ? 'shorthop' : undefined, notes: new Set(), rows };
  const foreignRow = rowReader(source);

  function rowOf(json: string, line: number): Row {
    if (json.length > maxLength)
      return { line, problem: new Problem('ERR_BODY_TOO_LARGE', 'Only an admin can import a line of over 1 MB.') };
    if (!isOwn) return foreignRow({ line, json });
    const own = objectIn(json);
    return own ? { line, own } : malformed(line);
  }

  async function* rows() {
    let line = 0;
    for await (const lines of linesOf(text))
      yield lines.flatMap((json) => (++line && json.trim() ? rowOf(json, line) : []));
  }
  return source;
}

function openDocument(text: Text): Source {
  const source: Source = { kind: 'json', notes: new Set(), rows };
  const rowOf = rowReader(source);

  async function* rows() {
    let [total, count] = [0, 0];
    for await (const records of recordsOf(text, (given) => (total = given))) {
      count += records.length;
      yield records.map(rowOf);
    }
    if (count === 0) throw unreadable('The JSON holds no links. Give an array of objects that each have a "url".');
    if (total > count)
      source.notes.add(`The file holds ${count} of the ${total} links that it counts. Import the other pages too.`);
  }
  return source;
}

/** `start` is the beginning of the text. */
export function openJson(text: Text, start: string, maxLength: number): Source {
  // A link's line can be longer than `start`.
  if (/^\{\s*"type"\s*:\s*"(?:link|instance)"/.test(start)) return openLines(text, true, maxLength);
  const first = objectIn(start.split(/[\r\n]/, 1)[0]!) ?? {};
  if (first.type === 'link' || first.type === 'instance') return openLines(text, true, maxLength);
  const textKeys = Object.keys(first).filter((key) => typeof first[key] === 'string');
  return columnsOf(textKeys) ? openLines(text, false, maxLength) : openDocument(text);
}
