import { badCursor } from '../platform/http/validate.ts';
import { SECOND } from '../platform/time.ts';
import { entryOf, idOfEntry } from './indexes.ts';
import { LINK_ID, statusOf, type Link } from './link.ts';
import type { ListQuery } from './schemas.ts';
import type { LinkStore } from './store.ts';

/** After this long a search answers with what it has, and a cursor to go on from. */
const TIME_BUDGET_MS = 5 * SECOND;

export interface Filter extends ListQuery {
  owner?: string;
  /** A domain's id, where the query names one. */
  domainId?: string;
}

function patternFor(...spellings: string[]): RegExp {
  return new RegExp([...new Set(spellings)].map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|'), 'i');
}

function hasStatus(link: Link, wanted: Filter['status'], now: number): boolean {
  const status = statusOf(link, now);
  if (wanted === undefined) return link.deletedAt === undefined;
  return wanted === 'inactive' ? status !== 'active' : status === wanted;
}

function decodeCursor(cursor: string | undefined): string | undefined {
  const entry = cursor ? Buffer.from(cursor, 'base64url').toString() : undefined;
  if (entry === undefined || LINK_ID.test(idOfEntry(entry))) return entry;
  throw badCursor();
}

const pageEndingAt = (links: Link[], entry: string) => ({ links, cursor: Buffer.from(entry).toString('base64url') });

/** One page of links, newest first. Owner and tag have indexes; the rest is read off the records. */
export async function searchLinks(store: LinkStore, filter: Filter): Promise<{ links: Link[]; cursor: string | null }> {
  const { owner, tag, domainId, status, limit } = filter;
  const q = filter.q?.normalize('NFC').toWellFormed() ?? '';
  // A destination is stored percent-encoded, and a title as JSON.
  const inLink = patternFor(q, encodeURI(q));
  const inRecord = patternFor(q, encodeURI(q), JSON.stringify(q).slice(1, -1));
  const now = Date.now();
  const matches = (link: Link) =>
    hasStatus(link, status, now) &&
    (!owner || link.owner === owner) &&
    (!tag || link.tags?.includes(tag)) &&
    (domainId === undefined || link.domain === domainId) &&
    (!q || [link.code, link.url, link.title ?? ''].some((text) => inLink.test(text)));

  const found: Link[] = [];
  const runs = store.walk(
    { owner, tag, domain: domainId },
    decodeCursor(filter.cursor),
    q ? (record) => inRecord.test(record) : undefined,
  );
  for await (const { links, entries } of runs) {
    found.push(...links.filter(matches));
    if (found.length > limit) return pageEndingAt(found.slice(0, limit), entryOf(found[limit - 1]!));
    if (Date.now() - now > TIME_BUDGET_MS) return pageEndingAt(found, entries.at(-1)!);
  }
  return { links: found, cursor: null };
}
