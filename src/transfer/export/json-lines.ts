import type { Account } from '../../accounts/account.ts';
import { entryOf } from '../../links/indexes.ts';
import { createdAtOf, type Link } from '../../links/link.ts';
import { isoTime } from '../../platform/time.ts';
import { BACKUP_VERSION, type InstanceLine, type LinkLine } from '../backup-lines.ts';
import type { Needs } from '../needs.ts';
import { mappedAhead } from './ahead.ts';

const PAGE = 1000;

const time = (value: number | undefined) => (value === undefined ? undefined : isoTime(value));
const textOf = (lines: (LinkLine | InstanceLine)[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

async function linesOf({ domains, stats }: Needs, links: Link[]): Promise<LinkLine[]> {
  const [dumps] = await Promise.all([stats.dumpMany(links, Date.now()), domains.sync()]);
  return links.map((link, at) => ({
    type: 'link',
    id: link.id,
    code: link.code,
    domain: link.domain ? domains.addressOf(link).host : undefined,
    url: link.url,
    created_at: isoTime(createdAtOf(link.id)),
    generated: link.generated || undefined,
    title: link.title,
    tags: link.tags,
    start_at: time(link.startAt),
    expire_at: time(link.expireAt),
    deleted_at: time(link.deletedAt),
    max_clicks: link.maxClicks,
    used_clicks: link.usedClicks,
    imported_clicks: link.importedClicks,
    password_hash: link.passwordHash,
    forward_query: link.forwardQuery,
    redirect_status: link.redirectStatus,
    public_stats: link.publicStats,
    expired_url: link.expiredUrl,
    rules: link.rules,
    block: link.block && { by: link.block.by, at: isoTime(link.block.at), report_url: link.block.reportUrl },
    stats: dumps[at],
  }));
}

export const linkLinesOf = (needs: Needs, runs: AsyncIterable<Link[]>) =>
  mappedAhead(runs, async (links) => textOf(await linesOf(needs, links)));

async function* pagesOf<Page extends { cursor: string | null }>(read: (cursor?: string) => Promise<Page>) {
  for (let page = await read(); ; page = await read(page.cursor)) {
    yield page;
    if (!page.cursor) return;
  }
}

async function accountLine({ accounts }: Needs, account: Account): Promise<InstanceLine> {
  const uses = await accounts.keyUses(account);
  return {
    type: 'account',
    id: account.id,
    former_ids: account.formerIds,
    email: account.email,
    role: account.role,
    origin: account.origin,
    created_at: isoTime(account.createdAt),
    password_hash: account.passwordHash,
    oidc_subject: account.oidcSubject,
    disabled: account.disabled,
    links_blocked: account.linksBlocked,
    keys: account.keys.map(({ id, name, hash, createdAt }, at) => ({
      id,
      name,
      hash,
      created_at: isoTime(createdAt),
      last_used_at: time(uses[at]),
    })),
  };
}

async function* bansOf({ bans }: Needs): AsyncGenerator<InstanceLine[]> {
  for (let domains = await bans.listDomains(PAGE); domains[0]; domains = await bans.listDomains(PAGE, domains.at(-1)))
    yield [{ type: 'blocklist', domains }];
  for await (const condemned of bans.condemned()) yield [{ type: 'condemned', ...condemned }];
}

/** Oldest first, as they are restored. */
async function auditOf({ audit }: Needs): Promise<InstanceLine[]> {
  const lines: InstanceLine[] = [];
  for await (const { events } of pagesOf((cursor) => audit.list(PAGE, cursor)))
    for (const event of events) lines.push({ type: 'audit', ...event, at: isoTime(event.at) });
  return lines.reverse();
}

export async function* backupOf(needs: Needs, runs: AsyncIterable<Link[]>) {
  const { accounts, domains, reports } = needs;
  yield textOf([{ type: 'instance', version: BACKUP_VERSION }]);
  yield textOf(
    (await domains.readAll())
      .sort((a, b) => a.host.localeCompare(b.host))
      .map(({ host, rootUrl, notFoundUrl, removed }) => ({
        type: 'domain',
        host,
        root_url: rootUrl,
        not_found_url: notFoundUrl,
        removed,
      })),
  );

  const emails = new Map<string, string>();
  for await (const page of pagesOf((cursor) => accounts.list(PAGE, cursor))) {
    for (const { id, email } of page.accounts) emails.set(id, email);
    yield textOf(await Promise.all(page.accounts.map((account) => accountLine(needs, account))));
  }

  const queuedAt = new Map<string, number>();
  for await (const { items } of pagesOf((cursor) => reports.queued(PAGE, cursor)))
    for (const { entry, at } of items) queuedAt.set(entry, at);

  yield* mappedAhead(runs, async (links) => {
    const lines = await linesOf(needs, links);
    const reading: Promise<unknown>[] = [];
    links.forEach((link, at) => {
      const line = lines[at]!;
      line.owner = emails.get(link.owner) ?? (link.owner || null);
      line.untrusted = !link.trusted || undefined;
      line.cleared = link.cleared;
      line.token_hash = link.tokenHash;
      line.queued_at = queuedAt.size > 0 ? time(queuedAt.get(entryOf(link))) : undefined;
      // A reported link leaves the queue only by being blocked, or cleared of its reports.
      if (line.queued_at || link.block)
        reading.push(reports.of(link).then((found) => (line.reports = found[0] && found)));
    });
    await Promise.all(reading);
    return textOf(lines);
  });

  for await (const lines of bansOf(needs)) yield textOf(lines);
  yield textOf([...(await auditOf(needs)), { type: 'end' }]);
}
