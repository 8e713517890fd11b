import type { StatsStore } from '../clicks/store.ts';
import { pause, type Job } from '../platform/jobs.ts';
import { HOUR, SECOND } from '../platform/time.ts';
import { purgeAtOf } from './link.ts';
import type { LinkStore } from './store.ts';

/** Longer than a create can take between its index entry and its record. */
const CREATE_GRACE_MS = 5 * SECOND;
const MAX_SUSPECTS = 50_000;

interface Needs {
  linkStore: LinkStore;
  stats: StatsStore;
}

/** Walks every link: purges those past their retention, drops entries that lead nowhere and thins out old stats. */
export function upkeepJob({ linkStore, stats }: Needs, graceMs = CREATE_GRACE_MS): Job {
  async function dropDangling(suspects: string[], signal: AbortSignal) {
    if (suspects.length > 0) await pause(graceMs, signal);
    while (suspects.length > 0 && !signal.aborted) await Promise.all(suspects.splice(0, 500).map(linkStore.dropEntry));
  }

  async function run(signal: AbortSignal) {
    const suspects: string[] = [];
    for await (const entries of linkStore.entries({})) {
      const startedAt = Date.now();
      const found = await linkStore.resolve(entries);
      const links = found.filter((link) => link !== undefined);
      suspects.push(...entries.filter((_, at) => !found[at]));
      await Promise.all(links.filter((link) => purgeAtOf(link) <= startedAt).map((link) => linkStore.purge(link)));
      await stats.tidy(links, startedAt);
      if (suspects.length >= MAX_SUSPECTS) await dropDangling(suspects, signal);
      // Rests for as long as it worked, which leaves Redis to visitors.
      else await pause(Date.now() - startedAt, signal);
      if (signal.aborted) return;
    }
    await dropDangling(suspects, signal);
  }

  return { name: 'upkeep', everyMs: 6 * HOUR, run };
}
