import { LRUCache } from 'lru-cache';
import { domainOfSlot, matchCode, slotOf } from '../links/code.ts';
import type { Domains } from '../links/domains.ts';
import { purgeAtOf, type Link } from '../links/link.ts';
import { unpack } from '../links/record.ts';
import type { LinkStore } from '../links/store.ts';
import { Problem } from '../platform/problem.ts';
import { detached } from '../platform/text.ts';
import { MINUTE } from '../platform/time.ts';
import { isGated } from './decide.ts';

const MAX_COPY_AGE_MS = 15 * MINUTE;

export interface Wanted {
  host: string;
  code: string;
}

/** A link, none, or the reason why that cannot be known. */
export type Found = Link | undefined | Error;

interface Copy {
  record: string;
  links: Link[];
  readAt: number;
}

export type Finder = ReturnType<typeof createFinder>;

/** Reads the links for many visits at once, always from Redis. A copy of each answers only while Redis cannot. */
export function createFinder(linkStore: LinkStore, domains: Domains) {
  const copies = new LRUCache<string, Copy>({
    max: 20_000,
    maxSize: 2 ** 23,
    sizeCalculation: (copy) => copy.record.length,
  });
  let isAway = false;

  const slotFor = ({ host, code }: Wanted) => slotOf(domains.forHost(host)?.id ?? '', code);

  /** Also saves parsing a record that has not changed. */
  function remember(slot: string, record: string | null, now: number): Link[] {
    const copy = copies.get(slot);
    if (copy?.record === record) {
      copy.readAt = now;
      return copy.links;
    }
    if (!record) {
      if (copy) copies.delete(slot);
      return [];
    }
    const links = unpack(record, domainOfSlot(slot));
    copies.set(detached(slot), { record, links, readAt: now });
    return links;
  }

  function choose(links: Link[], code: string, now: number): Link | undefined {
    const link = matchCode(links, code);
    return link && purgeAtOf(link) > now ? link : undefined;
  }

  async function fromRedis(wanted: Wanted[]): Promise<Found[]> {
    if (!domains.isFresh()) await domains.sync();
    const slots = wanted.map(slotFor);
    const records = await linkStore.readRecords(slots);
    const now = Date.now();
    isAway = false;
    return wanted.map(({ code }, at) => choose(remember(slots[at]!, records[at]!, now), code, now));
  }

  function fromCopy(one: Wanted, error: Error): Found {
    const copy = copies.get(slotFor(one));
    const now = Date.now();
    const link = copy && now - copy.readAt <= MAX_COPY_AGE_MS ? choose(copy.links, one.code, now) : undefined;
    return link && !isGated(link) ? link : error;
  }

  return {
    isRedisAway: () => isAway,

    async find(wanted: Wanted[]): Promise<Found[]> {
      try {
        return await fromRedis(wanted);
      } catch (error) {
        isAway = error instanceof Problem;
        return wanted.map((one) => (isAway ? fromCopy(one, error as Error) : (error as Error)));
      }
    },
  };
}
