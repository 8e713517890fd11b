import type { StatsStore } from '../../clicks/store.ts';
import { entryOf } from '../../links/indexes.ts';
import { destinationsOf, type Link } from '../../links/link.ts';
import type { LinkStore } from '../../links/store.ts';
import type { Job } from '../../platform/jobs.ts';
import type { Settings } from '../../platform/settings.ts';
import { HOUR, SECOND } from '../../platform/time.ts';
import type { Moderation } from '../moderation.ts';
import { SCAN_QUEUES, type ScanQueue, type ScanStore } from '../scan-store.ts';
import type { Scanner } from '../scanner.ts';

const FIRST_POLL_MS = 2 * SECOND;
/** Clicked links leave the rest of the quota to new ones. */
const RECHECK_SHARE = 0.5;

interface Needs {
  settings: Settings;
  linkStore: LinkStore;
  stats: StatsStore;
  scanner: Scanner;
  scanStore: ScanStore;
  moderation: Moderation;
}

export function scanJobs({ settings, linkStore, stats, scanner, scanStore, moderation }: Needs): Job[] {
  if (!settings.VIRUSTOTAL_API_KEY) return [];
  const intervalMs = Math.ceil(settings.VT_RESCAN_INTERVAL_HOURS * HOUR);
  // An expired or deleted link of an account can still lead somewhere, or be restored.
  const needsScan = (link: Link) =>
    scanner.covers(link) &&
    !link.cleared &&
    link.block?.by !== 'admin' &&
    link.block?.by !== 'scanner' &&
    (link.owner !== '' || (link.deletedAt === undefined && (link.expireAt ?? Infinity) > Date.now()));

  /** Gives where the link waits next, if it does. */
  async function scan(link: Link, queue: ScanQueue): Promise<{ queue: ScanQueue; inMs: number } | 'spent' | undefined> {
    let next: { queue: ScanQueue; inMs: number } | undefined;
    for (const url of destinationsOf(link)) {
      const known = await (queue === 'clicked'
        ? scanner.advance(url, Date.now() - intervalMs, RECHECK_SHARE)
        : scanner.advance(url, 0, 1));
      if (known === 'spent') return known;
      if (known === 'failed') next ??= { queue: 'unverified', inMs: intervalMs };
      // Each poll costs quota, so the wait doubles.
      else if (!known.finding)
        next = { queue: 'polling', inMs: Math.min(intervalMs, Math.max(FIRST_POLL_MS, Date.now() - known.at)) };
      else if (scanner.isMalicious(known.finding)) {
        await moderation.blockAsMalicious(link, url, known.finding);
        return undefined;
      }
    }
    return next;
  }

  async function workQueues(signal: AbortSignal) {
    for (const queue of SCAN_QUEUES) {
      for (const entry of await scanStore.due(queue, Date.now())) {
        const [link] = await linkStore.resolve([entry]);
        const next = link && needsScan(link) ? await scan(link, queue) : undefined;
        if (next === 'spent' || signal.aborted) return;
        if (next) await scanStore.postpone(next.queue, entry, Date.now() + next.inMs);
        if (next?.queue !== queue) await scanStore.dequeue(queue, entry);
        // An edit during the scan may have queued a destination that was not looked at.
        const [current] = await linkStore.resolve([entry]);
        if (link && current && destinationsOf(current).join() !== destinationsOf(link).join())
          await scanStore.enqueue('unverified', entry, Date.now());
      }
    }
  }

  async function queueClicked(signal: AbortSignal) {
    // Twice the interval, so that no click falls between two runs.
    const since = Date.now() - 2 * intervalMs - 5 * SECOND;
    for await (const run of linkStore.walk({})) {
      const queueIfClicked = async (link: Link) =>
        (await stats.lastVisitAt(link)) > since && scanStore.enqueue('clicked', entryOf(link), Date.now());
      await Promise.all(run.links.filter(needsScan).map(queueIfClicked));
      if (signal.aborted) return;
    }
  }

  return [
    { name: 'scans', everyMs: SECOND, run: workQueues },
    { name: 'rescans', everyMs: intervalMs, run: queueClicked },
  ];
}
