import type { Link } from '../links/link.ts';
import type { Log } from '../platform/log.ts';
import { scans } from '../platform/metrics.ts';
import type { Settings } from '../platform/settings.ts';
import { HOUR } from '../platform/time.ts';
import type { Knowledge, ScanStore } from './scan-store.ts';
import { createVirusTotal, type Finding } from './virustotal.ts';

/** Why a step brought no knowledge: Shorthop's own quota is used up, or the request failed. */
export type Setback = 'spent' | 'failed';

export type Scanner = ReturnType<typeof createScanner>;

/** Learns about URLs one VirusTotal request at a time, within the quota, and caches what it learns. */
export function createScanner(store: ScanStore, settings: Settings, log: Log) {
  const api = createVirusTotal(settings);
  const isMalicious = (finding: Finding | undefined): finding is Finding =>
    (finding?.engines ?? 0) >= settings.VT_MIN_POSITIVES;

  async function learn(url: string, share: number, ask: () => Promise<Knowledge>): Promise<Knowledge | Setback> {
    if (!(await store.spend(Math.ceil(settings.VT_QUOTA_MINUTE * share), Math.ceil(settings.VT_QUOTA_DAY * share))))
      return 'spent';
    let knowledge: Knowledge;
    try {
      knowledge = await ask();
    } catch (error) {
      scans.inc({ result: 'failed' });
      log.warn({ reason: (error as Error).message }, 'A malware scan failed');
      return 'failed';
    }
    scans.inc({ result: isMalicious(knowledge.finding) ? 'malicious' : knowledge.finding ? 'clean' : 'unknown' });
    await store.note(url, knowledge, settings.VT_CACHE_TTL_HOURS * HOUR);
    return knowledge;
  }

  /** `share` is the part of the quota that this request may bring the use up to. */
  const lookUp = (url: string, share = 1) =>
    learn(url, share, async () => ({ finding: await api.lookUp(url), at: Date.now() }));

  return {
    isMalicious,
    lookUp,

    /** Submitted URLs are shared with VirusTotal's partners, so a team's own links stay out unless asked for. */
    covers: (link: Link) => settings.VIRUSTOTAL_API_KEY !== undefined && (settings.VT_SCAN_ALL || !link.trusted),

    /** Takes a URL as far toward a verdict as it can go now. A finding older than `freshSince` is asked for again. */
    async advance(url: string, freshSince: number, share: number): Promise<Knowledge | Setback> {
      const cached = await store.recall(url);
      const known = !cached || (cached.finding && cached.at < freshSince) ? await lookUp(url, share) : cached;
      if (typeof known === 'string' || known.finding) return known;

      const { analysisId } = known;
      const next = await learn(url, share, async () => {
        if (!analysisId) return { analysisId: await api.submit(url), at: Date.now() };
        const finding = await api.poll(url, analysisId);
        return finding ? { finding, at: Date.now() } : known;
      });
      // The next try starts from the look-up, in case the analysis is lost.
      if (next === 'failed') await store.forget(url);
      return next;
    },
  };
}
