import { setTimeout as sleep } from 'node:timers/promises';
import { nanoid } from 'nanoid';
import { Problem } from '../platform/problem.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { loadScript } from '../platform/redis/script.ts';
import { SECOND } from '../platform/time.ts';
import { domainOfSlot, slotOfLink } from './code.ts';
import { hasFreedCode, noSuchLink, purgeAtOf, type Link } from './link.ts';
import { pack, packLink, unpack } from './record.ts';

const claimScript = loadScript(import.meta.url, 'claim');
const claimAllScript = loadScript(import.meta.url, 'claim-all');
const swapScript = loadScript(import.meta.url, 'swap');

/** Keys that other features keep beside a link: stats, their journal, and reports. They live as long as it does. */
const ATTACHMENTS = ['s', 'j', 'r'] as const;
const MAX_TWINS = 128;
const LONG_AGO = 1;

export const recordKey = (slot: string): string => `l:{${slot}}`;
export const attachmentKey = (kind: (typeof ATTACHMENTS)[number], slot: string, id: string): string =>
  `${kind}:{${slot}}${id}`;

// An account's link has no TTL: upkeep purges it, as only the record says which index entries go with it.
export function ttlOf(links: Link[]): number {
  const purgeAt = Math.max(0, ...links.map((link) => (link.owner ? Infinity : purgeAtOf(link))));
  return purgeAt === Infinity ? 0 : purgeAt;
}

const busy = () => new Problem('ERR_OVERLOADED', 'This link is being changed by many requests at once. Try again.');

/** May throw to refuse, or return its argument to change nothing. Runs again if another writer got in first. */
export type Change = (link: Link) => Link;
export interface Changed {
  before: Link;
  after: Link;
}

interface Waiting {
  change: Change;
  resolve(changed: Changed): void;
  reject(error: unknown): void;
}

/** Whether a new link may stand beside one whose code differs from its own only by case. */
export type TwinRule = (holder: Link) => boolean;

const givesWay = (holder: Link, link: Link, now: number) =>
  purgeAtOf(holder) <= now || (!link.generated && hasFreedCode(holder, now));

/** Which of a slot's links, if any, keeps a new link out of it. */
export function holderAmong(held: Link[], link: Link, mayTwin: TwinRule, now: number): Link | undefined {
  // An id names one link of a slot, and an import can choose its ids.
  const namesake = held.find((other) => other.id === link.id && other.code !== link.code);
  if (namesake) return namesake;
  const staying = held.filter((other) => !givesWay(other, link, now));
  return (
    staying.find((other) => other.code === link.code) ??
    staying.find((other) => staying.length >= MAX_TWINS || !mayTwin(other))
  );
}

/** The link records, which are the truth. Every write compares and swaps a whole slot. */
export function createRecords(redis: Redis, writes: Redis) {
  const queues = new Map<string, Waiting[]>();

  const readSlot = (slot: string) => redis.send<string | null>('GET', recordKey(slot));

  async function swap(read: string | null, links: Link[], subject: Link, subjectPurgeAt: number): Promise<boolean> {
    const slot = slotOfLink(subject);
    const keys = [recordKey(slot), ...ATTACHMENTS.map((kind) => attachmentKey(kind, slot, subject.id))];
    return (await writes.run(swapScript, keys, [read ?? '', pack(links), ttlOf(links), subjectPurgeAt])) === 1;
  }

  /** Applies the changes in order and stores the outcome in one write. False if another writer got in first. */
  async function commit({ id, domain }: Link, slot: string, waiting: Waiting[]): Promise<boolean> {
    const read = await readSlot(slot);
    const links = unpack(read, domain);
    const stored = links.find((link) => link.id === id && purgeAtOf(link) > Date.now());
    if (!stored) throw noSuchLink();

    let link = stored;
    const answers = waiting.map((call) => {
      try {
        const changed = { before: link, after: call.change(link) };
        link = changed.after;
        return () => call.resolve(changed);
      } catch (error) {
        return () => call.reject(error);
      }
    });
    if (link !== stored) {
      const next = links.with(links.indexOf(stored), { ...link, revision: nanoid(6) });
      if (!(await swap(read, next, link, ttlOf([link])))) return false;
    }
    for (const answer of answers) answer();
    return true;
  }

  async function drain(link: Link, slot: string, queue: Waiting[]) {
    while (queue.length > 0) {
      const waiting = queue.splice(0);
      try {
        const deadline = Date.now() + 2 * SECOND;
        while (!(await commit(link, slot, waiting))) {
          if (Date.now() > deadline) throw busy();
          await sleep(Math.random() * 4);
        }
      } catch (error) {
        for (const call of [...waiting, ...queue.splice(0)]) call.reject(error);
      }
    }
    queues.delete(link.id + slot);
  }

  /** Changes of one link in this process share a write, so a rush on a limited link does not fight itself. */
  function update(link: Link, change: Change): Promise<Changed> {
    return new Promise((resolve, reject) => {
      const slot = slotOfLink(link);
      const queue = queues.get(link.id + slot) ?? [];
      queue.push({ change, resolve, reject });
      if (queues.has(link.id + slot)) return;
      queues.set(link.id + slot, queue);
      void drain(link, slot, queue);
    });
  }

  return {
    readRaw: (slots: string[]) => redis.getMany(slots.map(recordKey)),

    /** The links of each slot, those past their retention included. */
    async read(slots: string[]): Promise<Link[][]> {
      const records = await redis.getMany(slots.map(recordKey));
      return records.map((record, at) => unpack(record, domainOfSlot(slots[at]!)));
    },

    /** Stores each link whose slot is empty, and gives the record that is in the way of each other one. */
    async claimEmpty(links: Link[]): Promise<(string | null)[]> {
      const keys = links.map((link) => recordKey(slotOfLink(link)));
      const values = links.map(packLink);
      // Most batches of a bulk request or an import go in whole, with one command for Redis in place of hundreds.
      if (writes.keepsOrder && links.every((link) => ttlOf([link]) === 0) && new Set(keys).size === keys.length) {
        const [isStored] = await writes.runMany<number>(claimAllScript, [{ keys, args: values }]);
        if (isStored) return links.map(() => null);
      }
      const calls = links.map((link, at) => ({ keys: [keys[at]!], args: [values[at]!, ttlOf([link])] }));
      return writes.runMany(claimScript, calls);
    },

    /** Stores a link in a slot that has `record`, or gives the `holder` of its code. It may take over an `ousted` link's. */
    async claimTaken(link: Link, mayTwin: TwinRule, record: string): Promise<{ holder?: Link; ousted?: Link }> {
      const slot = slotOfLink(link);
      let read: string | null = record;
      for (let tries = 0; tries < MAX_TWINS; tries++, read = await readSlot(slot)) {
        const now = Date.now();
        const held = unpack(read, link.domain);
        // An earlier try got this far. It is written again, as the replicas may have missed it.
        if (held.some((other) => other.id === link.id && other.code === link.code)) {
          await update(link, (current) => ({ ...current }));
          return {};
        }
        const holder = holderAmong(held, link, mayTwin, now);
        if (holder) return { holder };

        const yielding = held.filter((other) => givesWay(other, link, now));
        const spent = yielding.find((other) => other.code === link.code) ?? yielding[0];
        const next = [...held.filter((other) => other !== spent), link];
        if (await swap(read, next, spent ?? link, spent ? LONG_AGO : ttlOf([link]))) return { ousted: spent };
      }
      throw busy();
    },

    update,

    /** Removes a link with its attachments, for good. */
    async erase(link: Link): Promise<void> {
      for (let done = false; !done;) {
        const read = await readSlot(slotOfLink(link));
        done = await swap(
          read,
          unpack(read, link.domain).filter((other) => other.id !== link.id),
          link,
          LONG_AGO,
        );
      }
    },
  };
}
