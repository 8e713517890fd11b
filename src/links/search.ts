import { domainToASCII } from 'node:url';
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

const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Finds text in any case, also as a destination holds it: percent-encoded, or with its host in punycode. */
function patternFor(text: string, otherSpelling = text): RegExp {
  const letters = Array.from(text, (letter) => {
    const encoded = [letter, letter.toLowerCase(), letter.toUpperCase()].map(encodeURI).filter((one) => one[0] === '%');
    return encoded.length > 0 ? `(?:${[escaped(letter), ...new Set(encoded)].join('|')})` : escaped(letter);
  });
  const host = domainToASCII(text);
  const others = [host.includes('xn--') ? host : text, otherSpelling].filter((other) => other !== text);
  return new RegExp([letters.join(''), ...others.map(escaped)].join('|'), 'i');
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
  const inLink = patternFor(q);
  // A title is stored as JSON.
  const inRecord = patternFor(q, JSON.stringify(q).slice(1, -1));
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
