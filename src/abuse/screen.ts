import { entryOf } from '../links/indexes.ts';
import type { Screen } from '../links/links.ts';
import { Problem } from '../platform/problem.ts';
import { fingerprintOf, type Ban, type Bans } from './bans.ts';
import type { ScanStore } from './scan-store.ts';
import type { Scanner } from './scanner.ts';
import type { Sweeps } from './sweeps.ts';
import type { Finding } from './virustotal.ts';

function maliciousProblem({ engines, reportUrl }: Finding): Problem {
  return new Problem(
    'ERR_URL_MALICIOUS',
    `${engines} security engines report this destination as malicious: ${reportUrl}`,
    {
      field: 'url',
      engines,
      report_url: reportUrl,
    },
  );
}

export const condemnation = ({ engines, reportUrl }: Finding): string => `${engines} ${reportUrl}`;

function refuse({ domain, condemnedBy }: Ban): void {
  if (domain) throw new Problem('ERR_URL_BLOCKED', `Links to ${domain} are not allowed here.`, { field: 'url' });
  if (!condemnedBy) return;
  const [engines, reportUrl] = condemnedBy.split(' ');
  if (reportUrl) throw maliciousProblem({ engines: Number(engines), reportUrl });
  throw new Problem('ERR_URL_BLOCKED', 'An admin has blocked this destination.', { field: 'url' });
}

export function createScreen(bans: Bans, scanner: Scanner, scanStore: ScanStore, sweeps: Sweeps): Screen {
  async function findingFor(url: string): Promise<Finding | undefined> {
    const known = (await scanStore.recall(url)) ?? (await scanner.lookUp(url));
    const finding = typeof known === 'string' ? undefined : known.finding;
    if (!scanner.isMalicious(finding)) return finding;
    await bans.condemn([fingerprintOf(url)], condemnation(finding));
    throw maliciousProblem(finding);
  }

  return {
    async refuseBanned(urls) {
      if (urls.length === 1) refuse(await bans.banOf(urls[0]!));
      else (await Promise.all(urls.map(bans.banOf))).forEach(refuse);
    },

    async scan(link, urls) {
      if (!scanner.covers(link)) return undefined;
      return (await Promise.all(urls.map(findingFor))).every(Boolean) ? 'clean' : 'unverified';
    },

    async scanLater(link) {
      // The link is stored by now, so failing would mislead. If it is missed here, its first click queues it.
      if (scanner.covers(link)) await scanStore.enqueue('unverified', entryOf(link), Date.now()).catch(() => {});
    },

    async sweepLater({ owner }) {
      await sweeps.soon({ owner: owner || undefined });
    },
  };
}
