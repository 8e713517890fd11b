import { batched, chunks } from '../platform/batch.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { domainOfSlot, matchCode, slotOf, slotOfLink } from './code.ts';
import { createIndexes, idOfEntry, placingOf, placingsOf, slotOfEntry, type Placing, type Scope } from './indexes.ts';
import { purgeAtOf, type Link } from './link.ts';
import { unpack } from './record.ts';
import { createRecords, holderAmong, type Change, type TwinRule } from './records.ts';

const READ_SIZE = 1000;

const kept = (links: Link[], now = Date.now()) => links.filter((link) => purgeAtOf(link) > now);
const without = (placings: Placing[], others: Placing[]) =>
  placings.filter(({ key, entry }) => !others.some((other) => other.key === key && other.entry === entry));

export interface Run {
  links: Link[];
  /** The index entries looked at, newest first; the last is the cursor to go on from. */
  entries: string[];
}

export type LinkStore = ReturnType<typeof createLinkStore>;

/**
 * Links and their indexes, which lie in different hash slots. An entry is added before its record and removed after it,
 * so a crash in between leaves at worst an entry that leads nowhere, which readers skip. `writes` waits for replicas.
 */
export function createLinkStore(redis: Redis, writes: Redis) {
  const records = createRecords(redis, writes);
  const indexes = createIndexes(redis, writes);

  const addIfEmpty = batched<Link, string | null>(
    async (links) => {
      const indexing = indexes.add(links.flatMap(placingsOf));
      if (!writes.keepsOrder) await indexing;
      return (await Promise.all([records.claimEmpty(links), indexing]))[0];
    },
    { maxSize: 256 },
  );

  /** Removes entries, then puts back any that a write in the meantime has come to need. */
  async function unindex(slot: string, placings: Placing[]): Promise<void> {
    if (placings.length === 0) return;
    const needed = async () => (await records.read([slot]))[0]!.flatMap(placingsOf);
    const stale = without(placings, await needed());
    await indexes.remove(stale);
    await indexes.add(without(stale, without(stale, await needed())));
  }

  /** The link that each entry names, past its retention or not. `mayMatch` can rule out records before they are parsed. */
  async function resolve(entries: string[], mayMatch?: (record: string) => boolean): Promise<(Link | undefined)[]> {
    const slots = entries.map(slotOfEntry);
    return (await records.readRaw(slots)).map((record, at) => {
      if (!record || (mayMatch && !mayMatch(record))) return undefined;
      const id = idOfEntry(entries[at]!);
      return unpack(record, domainOfSlot(slots[at]!)).find((link) => link.id === id);
    });
  }

  return {
    resolve,
    readSlots: (slots: string[]) => records.read(slots),
    readRecords: records.readRaw,

    async find(domain: string, typed: string): Promise<Link | undefined> {
      const code = typed.normalize('NFC');
      return matchCode((await records.read([slotOf(domain, code)]))[0]!, code, Date.now());
    },

    /** An owner's links to exactly this URL. */
    async findByUrl(owner: string, url: string): Promise<Link[]> {
      const links = (await records.read(await indexes.slotsForUrl(owner, url))).flat();
      return kept(links).filter((link) => link.owner === owner && link.url === url);
    },

    /** The link that `add` would find in the way. */
    async holderOf(link: Link): Promise<Link | undefined> {
      const others = (await records.read([slotOfLink(link)]))[0]!.filter(({ id }) => id !== link.id);
      return holderAmong(others, link, () => false, Date.now());
    },

    /** Stores a new link, or gives the one that holds its code. Safe to repeat. */
    async add(link: Link, mayTwin: TwinRule = () => false): Promise<Link | undefined> {
      const record = await addIfEmpty(link);
      if (record === null) return undefined;
      const { holder, ousted } = await records.claimTaken(link, mayTwin, record);
      const loser = holder ? link : ousted;
      if (loser) await unindex(slotOfLink(link), placingsOf(loser));
      return holder;
    },

    /** Applies `change` to the link as it is stored now, so that changes made at once all hold. */
    async update(link: Link, change: Change): Promise<Link> {
      const expected = without(placingsOf(change(link)), placingsOf(link));
      if (expected.length > 0) await indexes.add(expected);
      const { before, after } = await records.update(link, change);
      const [had, has] = [placingsOf(before), placingsOf(after)];
      const gained = without(has, had);
      // Again, in case another edit was removing the same entry.
      if (gained.length > 0) await indexes.add(gained);
      await unindex(slotOfLink(link), without([...had, ...expected], has));
      return after;
    },

    /** The record goes once only the entry among all links is left, through which upkeep would find it again. */
    async purge(link: Link): Promise<void> {
      const placings = placingsOf(link);
      await indexes.remove(placings.slice(1));
      await records.erase(link);
      await indexes.remove(placings.slice(0, 1));
      // A twin with the same URL shares an entry.
      await indexes.add((await records.read([slotOfLink(link)]))[0]!.flatMap(placingsOf));
    },

    /** Removes an entry whose record has gone by TTL, or was never written. */
    dropEntry: (entry: string) =>
      unindex(slotOfEntry(entry), [
        placingOf({}, entry),
        placingOf({ domain: domainOfSlot(slotOfEntry(entry)) }, entry),
      ]),

    /** Index entries before `cursor`, newest first, in runs. */
    async *entries(scope: Scope, cursor?: string): AsyncGenerator<string[]> {
      for await (const entries of indexes.walk(scope, cursor)) yield* chunks(entries, READ_SIZE);
    },

    /** The links before `cursor`, newest first, in runs. The next runs are read while one is worked on. */
    async *walk(scope: Scope, cursor?: string, mayMatch?: (record: string) => boolean): AsyncGenerator<Run> {
      const ahead: Promise<Run>[] = [];
      let runs = 0;
      for await (const entries of this.entries(scope, cursor)) {
        const run = resolve(entries, mayMatch).then((found) => ({
          entries,
          links: kept(found.filter((link) => link !== undefined)),
        }));
        // The walker may stop before it awaits this.
        run.catch(() => {});
        ahead.push(run);
        if (runs++ < 2 || ahead.length > 2) yield await ahead.shift()!;
      }
      for (const run of ahead) yield await run;
    },
  };
}
