import type { Problem } from '../../platform/problem.ts';

/** What a row can say about a link. Values are as the file has them: text in a table, anything in JSON. */
export type Field =
  | 'url'
  | 'code'
  | 'shortUrl'
  | 'otherShortUrls'
  | 'domain'
  | 'title'
  | 'tags'
  | 'createdAt'
  | 'startAt'
  | 'expireAt'
  | 'expiry'
  | 'clicks'
  | 'maxClicks'
  | 'usedClicks'
  | 'forwardQuery'
  | 'redirectStatus'
  | 'publicStats'
  | 'expiredUrl'
  | 'rules'
  | 'hasRules'
  | 'password'
  | 'hasPassword'
  | 'status'
  | 'deleted'
  | 'disabled'
  | 'enabled';
export type Fields = Partial<Record<Field, unknown>>;

/** A row has `fields`, is a line of Shorthop's `own` JSON Lines, or could not be read. */
export interface Row {
  line: number;
  fields?: Fields;
  own?: Record<string, unknown>;
  problem?: Problem;
}

export type Product = 'bitly' | 'shlink' | 'dub' | 'yourls' | 'kutt' | 'shorthop';

/** A recognised file. All but `rows` may be filled in by the first reading. */
export interface Source {
  kind: 'list' | 'csv' | 'json' | 'jsonl';
  product?: Product;
  notes: Set<string>;
  rows(): AsyncGenerator<Row[]>;
}

/** A value from the file, for a message. */
export function quoted(value: unknown): string {
  const text = typeof value === 'string' ? value : typeof value === 'object' ? '{…}' : String(value as number);
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text);
}
