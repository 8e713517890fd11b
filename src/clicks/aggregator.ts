import { nanoid } from 'nanoid';
import { chunks } from '../platform/batch.ts';
import { logFailure, pause } from '../platform/jobs.ts';
import type { Log } from '../platform/log.ts';
import { isProblem } from '../platform/problem.ts';
import { DAY, SECOND } from '../platform/time.ts';
import { parseClicks, timesIn, type Click } from './click.ts';
import type { CountryFinder } from './country.ts';
import { createGatherer, emptyGathering, type Gathering } from './gather.ts';
import { SALT_GRACE_MS } from './history.ts';
import type { Counted, Round, StatsStore } from './store.ts';
import { PAGE_SIZE, STREAMS, type ClickStreams, type DeadLetter } from './streams.ts';
import { dayOf } from './tally.ts';

const MAX_ROUND_BYTES = 2 ** 24;
const MAX_ROUND_LINKS = 10_000;
const MAX_TRIES = 3;
/** Links written at a time; between such waves Redis serves visits. */
const WAVE = 64;

interface Needs {
  streams: ClickStreams;
  stats: StatsStore;
  countryOf: CountryFinder;
  log: Log;
}

interface Reading extends Round {
  gathering: Gathering;
  dead: DeadLetter[];
  bytes: number;
  tries: number;
  hasMore: boolean;
}

/** Turns the click streams into stats, once a second, until `signal` aborts. Any number of workers can run it. */
export async function aggregateClicks({ streams, stats, countryOf, log }: Needs, signal: AbortSignal): Promise<void> {
  const salts = new Map<number, { salt: string; expireAt: number }>();
  const gatherer = createGatherer(countryOf, (day) => salts.get(day)!.salt);

  async function fetchSalts(text: string) {
    for (const day of new Set(timesIn(text).map(dayOf))) {
      if (salts.has(day)) continue;
      const expireAt = Math.max((day + 1) * DAY, Date.now()) + SALT_GRACE_MS;
      salts.set(day, { salt: await streams.salt(day, expireAt), expireAt });
    }
  }

  function gatherEntry(round: Reading, text: string) {
    const failed: Click[] = [];
    let fault: unknown;
    const unreadable = parseClicks(text, (click, time) => {
      try {
        gatherer.add(round.gathering, click, time);
      } catch (error) {
        if (round.tries + 1 < MAX_TRIES) throw error;
        failed.push(click);
        fault = error;
      }
    });
    if (unreadable.length > 0)
      round.dead.push({ clicks: unreadable.length, error: 'Not a click', text: unreadable.join('\n') });
    if (fault)
      round.dead.push({ clicks: failed.length, error: (fault as Error).message, text: JSON.stringify(failed) });
  }

  async function read(stream: number, token: string): Promise<Reading | undefined> {
    const round: Reading = {
      stream,
      firstId: '',
      lastId: '',
      gathering: emptyGathering(),
      dead: [],
      bytes: 0,
      tries: 0,
      hasMore: false,
    };
    for (;;) {
      const page = await streams.take(stream, token, round.lastId || undefined);
      if (!page) return undefined;
      round.tries = page.tries;
      for (const { id, text } of page.entries) {
        await fetchSalts(text);
        gatherEntry(round, text);
        round.firstId ||= id;
        round.lastId = id;
        round.bytes += Buffer.byteLength(text);
      }
      // A round that is taken over must be read to its end, and may have held up newer entries.
      round.hasMore = page.entries.length === PAGE_SIZE || page.tries > 0;
      const isFull =
        page.tries === 0 && (round.bytes > MAX_ROUND_BYTES || round.gathering.links.size > MAX_ROUND_LINKS);
      if (page.entries.length < PAGE_SIZE || isFull) return round.firstId ? round : undefined;
    }
  }

  /** Gives the links that are due a fold. On the last try, one that fails is singled out and set aside. */
  async function write(round: Reading, counted: Counted[]): Promise<string[]> {
    try {
      return await stats.count(round, counted);
    } catch (error) {
      if (isProblem(error, 'ERR_STORE_UNAVAILABLE') || round.tries + 1 < MAX_TRIES) throw error;
      if (counted.length > 1) return (await Promise.all(counted.map((one) => write(round, [one])))).flat();
      const clicks = counted[0]!.tallies.reduce((sum, [, people, bots]) => sum + people + bots, 0);
      round.dead.push({ clicks, error: (error as Error).message, text: JSON.stringify(counted[0]) });
      return [];
    }
  }

  async function work(stream: number): Promise<boolean> {
    try {
      const token = nanoid(12);
      const round = await read(stream, token);
      if (!round) return false;
      const { gathering } = round;
      const due: string[] = [];
      for (const wave of chunks([...gathering.links.keys()], WAVE))
        due.push(
          ...(await write(
            round,
            wave.map((entry) => ({ entry, tallies: gatherer.talliesOf(gathering, entry) })),
          )),
        );
      await streams.finish(stream, token, round.lastId, round.bytes, round.dead);
      if (round.dead.length > 0)
        log.warn({ letters: round.dead.length }, 'Clicks that could not be counted went to the dead letters');
      for (const wave of chunks(due, 8)) await Promise.all(wave.map((entry) => stats.fold(entry, Date.now())));
      return round.hasMore;
    } catch (error) {
      logFailure(log, 'clicks', error);
      return false;
    }
  }

  while (!signal.aborted) {
    for (const [day, { expireAt }] of salts) if (expireAt < Date.now()) salts.delete(day);
    const second = Math.floor(Date.now() / SECOND);
    const behind = await Promise.all(STREAMS.map(work));
    // Writers move to the next stream on the second, so just after it one stream holds a whole second to merge.
    if (!behind.includes(true)) await pause(Math.max(0, (second + 1) * SECOND + 2 - Date.now()), signal);
  }
}
