import { appendTo, chunks } from '../platform/batch.ts';
import type { Call, Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { digest } from '../platform/secrets.ts';
import { cachedByText } from '../platform/text.ts';
import { slotOfLink } from './code.ts';
import { ID_LENGTH, type Link } from './link.ts';

/** Which links to walk: all of them, a domain's, an owner's, or an owner's with one tag. */
export interface Scope {
  owner?: string;
  tag?: string;
  domain?: string;
}

/** One entry's place in one index. */
export interface Placing {
  key: string;
  entry: string;
}

const SHARDS = [0, 1, 2, 3, 4, 5, 6, 7];
const URL_DIGEST_LENGTH = 4;
const pagesScript = loadScript(import.meta.url, 'change-pages');
const bucketScript = loadScript(import.meta.url, 'change-bucket');

const digestOfTag = cachedByText(1000, (tag) => digest(tag, 12));

function nameOf({ owner, tag, domain }: Scope): string {
  if (owner) return tag ? `t:${owner}:${digestOfTag(tag)}` : `o:${owner}`;
  return domain ? `d:${domain}` : 'all';
}

const keyOf = (name: string, shard: number) => `i:${name}:${shard % SHARDS.length}`;

/** Names one link, and sorts by creation. Also the form in which other features keep a reference to a link. */
export const entryOf = (link: Link): string => link.id + slotOfLink(link);
export const idOfEntry = (entry: string): string => entry.slice(0, ID_LENGTH);
export const slotOfEntry = (entry: string): string => entry.slice(ID_LENGTH);

// By the id's serial, 256 at a time: links made together share a shard and a write, and in time every shard gets its part.
export const placingOf = (scope: Scope, entry: string): Placing => ({
  key: keyOf(nameOf(scope), parseInt(entry.slice(ID_LENGTH - 3, ID_LENGTH), 36) >> 8),
  entry,
});

// URLs come in no order, so each would rewrite a page. They go in 32,768 buckets that Redis keeps compact instead.
function urlPlacing(owner: string, url: string, slot = ''): Placing {
  const name = digest(`${owner} ${url}`, 3 + URL_DIGEST_LENGTH);
  return { key: `u:${name.slice(0, 2)}${name.charCodeAt(2) & 7}`, entry: name.slice(3) + slot };
}

/** Every index entry that a link should have. The one among all links comes first. */
export function placingsOf(link: Link): Placing[] {
  const { owner, domain, tags = [] } = link;
  const entry = entryOf(link);
  const placings = [placingOf({}, entry)];
  if (domain) placings.push(placingOf({ domain }, entry));
  if (!owner) return placings;
  placings.push(placingOf({ owner }, entry), urlPlacing(owner, link.url, slotOfEntry(entry)));
  for (const tag of tags) placings.push(placingOf({ owner, tag }, entry));
  return placings;
}

const descending = (a: string, b: string) => (a < b ? 1 : -1);

export function createIndexes(redis: Redis, writes: Redis) {
  async function change(how: 'add' | 'remove', placings: Placing[]): Promise<void> {
    const toBuckets: Call[] = [];
    const byShard = new Map<string, string[]>();
    for (const { key, entry } of placings) {
      if (key[0] === 'u') toBuckets.push({ keys: [key], args: [how, entry] });
      else appendTo(byShard, key, entry);
    }
    const toPages = [...byShard].flatMap(([key, entries]) =>
      chunks([...new Set(entries)].sort(), 256).map((part) => ({ keys: [key], args: [how, `${part.join('\n')}\n`] })),
    );
    await Promise.all([writes.runMany(pagesScript, toPages), writes.runMany(bucketScript, toBuckets)]);
  }

  /** Up to `pages` pages of the entries before `bound`, newest first. */
  async function readBefore(key: string, bound: string, pages: number) {
    const read = await redis.send<string[]>('ZREVRANGEBYLEX', key, `(${bound}`, '-', 'LIMIT', 0, pages);
    const entries = read.reverse().join('').split('\n');
    entries.pop();
    while (entries.length > 0 && entries.at(-1)! >= bound) entries.pop();
    return { key, entries: entries.reverse(), isLast: read.length < pages };
  }

  return {
    add: (placings: Placing[]) => change('add', placings),
    remove: (placings: Placing[]) => change('remove', placings),

    /** The entries before `cursor`, newest first, in runs that start small for a page and grow for a long walk. */
    async *walk(scope: Scope, cursor = '~'): AsyncGenerator<string[]> {
      let pages = 3;
      let shards = await Promise.all(SHARDS.map((shard) => readBefore(keyOf(nameOf(scope), shard), cursor, pages)));
      while (shards.length > 0) {
        // What a shard has not yet given is older than its last entry, so all from the newest such entry on is in order.
        const horizon = shards.reduce(
          (newest, { entries, isLast }) => (isLast || entries.at(-1)! < newest ? newest : entries.at(-1)!),
          '',
        );
        const taken = shards.map(({ entries }) =>
          entries.splice(0, entries.findLastIndex((entry) => entry >= horizon) + 1),
        );
        yield ([] as string[]).concat(...taken).sort(descending);

        pages = Math.min(pages * 2, 24);
        const refills = shards
          .filter(({ entries, isLast }) => entries.length > 0 || !isLast)
          .map(async (shard) => {
            if (shard.isLast || shard.entries.length > pages * 12) return shard;
            const more = await readBefore(shard.key, shard.entries.at(-1) ?? horizon, pages);
            return { ...more, entries: shard.entries.concat(more.entries) };
          });
        shards = await Promise.all(refills);
      }
    },

    /** The slots of an owner's links that may lead to `url`; at most 500. */
    async slotsForUrl(owner: string, url: string): Promise<string[]> {
      const { key, entry: prefix } = urlPlacing(owner, url);
      const entries = await redis.send<string[]>(
        'ZRANGEBYLEX',
        key,
        `[${prefix}`,
        `(${prefix}\u{10ffff}`,
        'LIMIT',
        0,
        500,
      );
      return entries.map((entry) => entry.slice(URL_DIGEST_LENGTH));
    },
  };
}
