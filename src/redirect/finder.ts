import { matchCode, slotOf } from '../links/code.ts';
import type { Domains } from '../links/domains.ts';
import type { Link } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import { Problem } from '../platform/problem.ts';
import { createCopies } from './copies.ts';
import { isGated } from './decide.ts';

export interface Wanted {
  host: string;
  code: string;
}

/** A link, none, or the reason why that cannot be known. */
export type Found = Link | undefined | Error;

export type Finder = ReturnType<typeof createFinder>;

/** Reads the links for many visits at once, always from Redis. A copy of each answers only while Redis cannot. */
export function createFinder(linkStore: LinkStore, domains: Domains) {
  const copies = createCopies(linkStore);
  let isAway = false;

  const slotFor = ({ host, code }: Wanted) => slotOf(domains.forHost(host)?.id ?? '', code);

  async function fromRedis(wanted: Wanted[]): Promise<Found[]> {
    if (!domains.isFresh()) await domains.sync();
    // Each slot once, however many want it.
    const places = new Map<string, number>();
    const placeOf = wanted.map((one) => {
      const slot = slotFor(one);
      return places.get(slot) ?? places.set(slot, places.size).size - 1;
    });
    const slots = [...places.keys()];
    const records = await linkStore.readRecords(slots);
    const now = Date.now();
    isAway = false;
    const links = slots.map((slot, at) => copies.note(slot, records[at]!, now));
    return wanted.map(({ code }, at) => {
      const held = links[placeOf[at]!]!;
      return held instanceof Error ? held : matchCode(held, code, now);
    });
  }

  function fromCopy(one: Wanted, error: Error): Found {
    const now = Date.now();
    const link = matchCode(copies.recall(slotFor(one), now), one.code, now);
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
