import { LRUCache } from 'lru-cache';
import { domainOfSlot } from '../links/code.ts';
import type { Link } from '../links/link.ts';
import { unpack } from '../links/record.ts';
import type { LinkStore } from '../links/store.ts';
import { detached } from '../platform/text.ts';
import { MINUTE, SECOND } from '../platform/time.ts';

const MAX_AGE_MS = 15 * MINUTE;
const CHECK_EVERY_MS = SECOND / 4;
const CHECKED_AT_ONCE = 250;

interface Copy {
  record: string;
  links: Link[];
  visitedAt: number;
}

/**
 * The records of recently visited links, for an outage. Those that visits do not keep current are read again in turn, so
 * that an outage does not bring back a link that was blocked or deleted after its last visit.
 */
export function createCopies(linkStore: LinkStore) {
  const copies = new LRUCache<string, Copy>({
    max: 10_000,
    maxSize: 2 ** 23,
    sizeCalculation: (copy) => copy.record.length,
  });
  let unchecked: string[] = [];
  let timer: NodeJS.Timeout | undefined;

  async function checkSome() {
    const now = Date.now();
    if (unchecked.length === 0) unchecked = [...copies.keys()];
    const slots = unchecked.splice(-CHECKED_AT_ONCE).filter((slot) => {
      const copy = copies.peek(slot);
      if (copy && now - copy.visitedAt > MAX_AGE_MS) return !copies.delete(slot);
      return copy !== undefined && now - copy.visitedAt > CHECK_EVERY_MS;
    });
    const records = await linkStore.readRecords(slots).catch(() => []);
    records.forEach((record, at) => copies.peek(slots[at]!)?.record !== record && copies.delete(slots[at]!));
    timer = copies.size > 0 ? checkLater() : undefined;
  }

  const checkLater = () => setTimeout(() => void checkSome(), CHECK_EVERY_MS).unref();

  return {
    /** Keeps what a visit has read, and gives its links, parsed anew only if the record has changed. */
    note(slot: string, record: string | null, now: number): Link[] | Error {
      const copy = copies.get(slot);
      if (copy?.record === record) {
        copy.visitedAt = now;
        return copy.links;
      }
      if (copy) copies.delete(slot);
      if (!record) return [];
      try {
        const links = unpack(record, domainOfSlot(slot));
        copies.set(detached(slot), { record, links, visitedAt: now });
        timer ??= checkLater();
        return links;
      } catch (error) {
        return error as Error;
      }
    },

    recall(slot: string, now: number): Link[] {
      const copy = copies.get(slot);
      return copy && now - copy.visitedAt <= MAX_AGE_MS ? copy.links : [];
    },
  };
}
