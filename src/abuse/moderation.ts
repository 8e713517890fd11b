import type { AccountStore } from '../accounts/store.ts';
import type { Domains } from '../links/domains.ts';
import { entryOf } from '../links/indexes.ts';
import { destinationsOf, type Block, type Link } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import type { AccountCaller } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import type { Audit } from './audit.ts';
import { fingerprintOf, type Bans } from './bans.ts';
import type { Report, Reports } from './reports.ts';
import type { ScanStore } from './scan-store.ts';
import { condemnation } from './screen.ts';
import type { Finding } from './virustotal.ts';

interface Needs {
  settings: Settings;
  accounts: AccountStore;
  linkStore: LinkStore;
  domains: Domains;
  reports: Reports;
  bans: Bans;
  scanStore: ScanStore;
  audit: Audit;
}

export type Moderation = ReturnType<typeof createModeration>;

/** Who may block or clear a link, and what follows from it. */
export function createModeration({ settings, accounts, linkStore, domains, reports, bans, scanStore, audit }: Needs) {
  const nameOf = (link: Link) => domains.addressOf(link).bare;

  /** True only for the call that set the block, however many race. */
  async function blockIf(link: Link, block: Block, applies: (current: Link) => boolean): Promise<boolean> {
    return (
      (await linkStore.update(link, (current) => (applies(current) ? { ...current, block } : current))).block === block
    );
  }

  return {
    async report(link: Link, report: Report): Promise<void> {
      const networks = await reports.add(link, report);
      if (networks === 0)
        throw new Problem('ERR_DUPLICATE_REPORT', 'This link has already been reported from your network.');
      if (link.block?.by !== 'admin') await reports.enqueue(link);
      if (networks < settings.REPORT_AUTO_BLOCK_THRESHOLD) return;
      const blocked = await blockIf(
        link,
        { by: 'reports', at: Date.now() },
        (current) => !current.block && !current.trusted && !current.cleared,
      );
      if (blocked) await audit.record('reports', 'block-link', nameOf(link), `${networks} networks`);
    },

    async blockAsMalicious(link: Link, url: string, finding: Finding): Promise<void> {
      await bans.condemn([fingerprintOf(url)], condemnation(finding));
      const applies = (current: Link) =>
        destinationsOf(current).includes(url) &&
        !current.cleared &&
        !['admin', 'scanner'].includes(current.block?.by ?? '');
      if (!(await blockIf(link, { by: 'scanner', at: Date.now(), reportUrl: finding.reportUrl }, applies))) return;
      await reports.enqueue(link);
      await domains.sync();
      await audit.record('scanner', 'block-link', nameOf(link), `${finding.engines} engines`);
    },

    async block(link: Link, admin: AccountCaller): Promise<Link> {
      const blocked = await linkStore.update(link, (current) => ({
        ...current,
        block: { ...current.block, by: 'admin', at: Date.now() },
        cleared: undefined,
      }));
      await bans.condemn(destinationsOf(blocked).map(fingerprintOf), 'admin');
      await reports.dequeue(entryOf(link));
      await audit.record(admin, 'block-link', nameOf(link));
      return blocked;
    },

    /** Lifts a block and dismisses the reports, unless the next sweep would block the link again. */
    async unblock(link: Link, admin: AccountCaller): Promise<Link> {
      const urls = destinationsOf(link);
      const listed = (await bans.listedAmong(urls)).find(Boolean);
      if (listed) throw new Problem('ERR_CONFLICT', `${listed} is on the blocklist. Remove it from there first.`);
      if ((await accounts.get(link.owner))?.linksBlocked)
        throw new Problem('ERR_CONFLICT', "All of this owner's links are blocked. Enable the owner first.");
      const cleared = await linkStore.update(link, (current) => {
        if (destinationsOf(current).join() !== urls.join())
          throw new Problem('ERR_CONFLICT', 'The link has just been edited. Look at it again.');
        return { ...current, block: undefined, cleared: true };
      });
      await Promise.all([bans.pardon(urls.map(fingerprintOf)), reports.clear(link), ...urls.map(scanStore.forget)]);
      await audit.record(admin, link.block ? 'unblock-link' : 'dismiss-reports', nameOf(link));
      return cleared;
    },
  };
}
