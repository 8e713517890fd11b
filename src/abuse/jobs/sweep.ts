import type { AccountStore } from '../../accounts/store.ts';
import { destinationsOf, type Block, type Link } from '../../links/link.ts';
import type { LinkStore } from '../../links/store.ts';
import { chunks } from '../../platform/batch.ts';
import type { Job } from '../../platform/jobs.ts';
import { SECOND } from '../../platform/time.ts';
import type { Bans } from '../bans.ts';
import type { Sweep, Sweeps } from '../sweeps.ts';

/** How long one sweep runs before the others get a turn. */
const TURN_MS = 2 * SECOND;

interface Needs {
  linkStore: LinkStore;
  accounts: AccountStore;
  bans: Bans;
  sweeps: Sweeps;
}

export function sweepJob({ linkStore, accounts, bans, sweeps }: Needs): Job {
  /** Sets and lifts the blocks that follow from the blocklist or the owner, and deletes the links of a deleted account. */
  async function reconcile(links: Link[], sweptOwner: string | undefined): Promise<void> {
    const urls = [...new Set(links.flatMap(destinationsOf))];
    const verdicts = await bans.listedAmong(urls);
    const listed = new Set(urls.filter((_, at) => verdicts[at]));
    const ownerIds = new Set(
      links.filter((link) => link.owner && (sweptOwner || link.block)).map((link) => link.owner),
    );
    const owners = new Map(await Promise.all([...ownerIds].map(async (id) => [id, await accounts.get(id)] as const)));
    const now = Date.now();

    function change(link: Link): Link {
      const isOrphan = sweptOwner !== undefined && !owners.get(link.owner) && link.deletedAt === undefined;
      const next = isOrphan ? { ...link, deletedAt: now } : link;
      if (link.block && link.block.by !== 'domain' && link.block.by !== 'owner') return next;
      const ownerBlocked = owners.has(link.owner) ? owners.get(link.owner)?.linksBlocked : link.block?.by === 'owner';
      const by: Block['by'] | undefined = destinationsOf(link).some((url) => listed.has(url))
        ? 'domain'
        : ownerBlocked
          ? 'owner'
          : undefined;
      return by === link.block?.by ? next : { ...next, block: by && { by, at: now } };
    }

    for (const wave of chunks(
      links.filter((link) => change(link) !== link),
      100,
    ))
      await Promise.all(wave.map((link) => linkStore.update(link, change)));
  }

  async function takeTurn(first: Sweep, signal: AbortSignal): Promise<void> {
    const until = Date.now() + TURN_MS;
    let sweep = first;
    for await (const { links, entries } of linkStore.walk({ owner: sweep.owner }, sweep.cursor)) {
      await reconcile(links, sweep.owner);
      const next = { ...sweep, cursor: entries.at(-1) };
      if (!(await sweeps.advance(sweep, next)) || signal.aborted || Date.now() > until) return;
      sweep = next;
    }
    await sweeps.advance(sweep);
  }

  return {
    name: 'sweeps',
    everyMs: SECOND / 2,
    async run(signal) {
      for (const sweep of await sweeps.pending())
        if (sweep.notBefore <= Date.now() && !signal.aborted) await takeTurn(sweep, signal);
    },
  };
}
