import type { AuditEvent } from '../../abuse/audit.ts';
import { toDomain } from '../../abuse/domain-list.ts';
import { callerOf, newId, type Account } from '../../accounts/account.ts';
import { checkDestination } from '../../links/destination.ts';
import { normalHost } from '../../links/domains.ts';
import { validate } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import { digest } from '../../platform/secrets.ts';
import { instanceLine, type LineOf } from '../backup-lines.ts';
import { quoted } from '../read/source.ts';
import { unreadable } from '../read/text.ts';
import type { Job } from './job.ts';

const fingerprintOf = ({ at, actor, action, target, detail }: AuditEvent) =>
  digest(JSON.stringify([at, actor, action, target, detail]));

function accountOf(line: LineOf<'account'>): Account {
  return {
    id: line.id,
    formerIds: line.former_ids,
    email: line.email,
    role: line.role,
    origin: line.origin,
    createdAt: Date.parse(line.created_at),
    epoch: newId(),
    keys: line.keys.map(({ id, name, hash, created_at }) => ({ id, name, hash, createdAt: Date.parse(created_at) })),
    passwordHash: line.password_hash,
    oidcSubject: line.oidc_subject,
    disabled: line.disabled || undefined,
    linksBlocked: line.links_blocked || undefined,
  };
}

/** Restores all of a backup that is not a link. What is here already stays as it is, so a second run is harmless. */
export function createRestorer(job: Job) {
  const { accounts, audit, bans, domains, report, dryRun } = job;
  /** Undefined for an address whose links cannot be restored. */
  const ownerIds = new Map<string, string | undefined>();
  let knownEvents: Promise<Set<string>> | undefined;

  async function restoreDomain({ host, root_url, not_found_url, removed }: LineOf<'domain'>) {
    if (job.domainIds.has(host)) return;
    const known = (await domains.readAll()).find((domain) => domain.host === normalHost(host));
    if (known) return void job.domainIds.set(host, known.id);
    if (domains.policy.isOwnHost(host)) return void job.domainIds.set(host, '');
    const pages = {
      rootUrl: root_url && checkDestination(root_url, job.policy, 'root_url'),
      notFoundUrl: not_found_url && checkDestination(not_found_url, job.policy, 'not_found_url'),
    };
    const domain = dryRun ? { id: newId(), host } : await domains.add(host, pages);
    if (removed && !dryRun) await domains.put({ ...domain, removed });
    job.domainIds.set(host, domain.id);
    report.tally('Domains restored');
  }

  /** Stores the account, or gives its keys to the one that has its address here: as a rule, the admin who restores. */
  async function store(account: Account, present: Account | undefined, keys: LineOf<'account'>['keys']) {
    const { id } = present ?? account;
    const formerIds = [account.id, ...(account.formerIds ?? [])].filter((former) => former !== id);
    // A key starts with the id that its account had when it was made.
    for (const former of formerIds) await accounts.forward(former, id);
    for (const key of keys) if (key.last_used_at) await accounts.noteKeyUse(id, key.id, Date.parse(key.last_used_at));
    if (!present) return accounts.add(account);
    return accounts.update(id, (current) => ({
      ...current,
      keys: [...account.keys.filter((key) => !current.keys.some(({ hash }) => hash === key.hash)), ...current.keys],
      formerIds: [...new Set([...formerIds, ...(current.formerIds ?? [])])],
    }));
  }

  async function restoreAccount(line: LineOf<'account'>) {
    ownerIds.set(line.email, undefined);
    const present = await accounts.findByEmail(line.email);
    const isRestored = present && [present.id, ...(present.formerIds ?? [])].includes(line.id);
    if (present && !isRestored) {
      // Nobody checks the address of a self-registered account, so the two may be different people's.
      if (!callerOf(present).trusted || (line.origin === 'self' && line.role !== 'admin'))
        throw new Problem('ERR_EMAIL_TAKEN', `${line.email} has another account here. Delete that one first.`);
      report.note(`${line.email} has an account here, which keeps its password and role, and gets the links and keys.`);
    }
    // The keys of a disabled account stay without effect.
    const account = { ...accountOf(line), ...(present && line.disabled && { keys: [] }) };
    if (!isRestored && !dryRun) await store(account, present, line.keys);
    if (!present) report.tally('Accounts restored');
    ownerIds.set(line.email, (present ?? account).id);
  }

  async function restoreBlocklist(line: LineOf<'blocklist'>) {
    // A whole top-level domain is stored bare, and typed with a dot.
    const wrong = line.domains.find((domain) => toDomain(domain) !== domain && toDomain(`.${domain}`) !== domain);
    if (wrong !== undefined) throw unreadable(`${quoted(wrong)} is not a domain.`);
    if (!dryRun) await bans.addDomains(line.domains);
    report.tally('Blocked domains in the backup', line.domains.length);
  }

  async function readKnownEvents(): Promise<Set<string>> {
    const known = new Set<string>();
    for (let cursor: string | null = ''; cursor !== null;) {
      const page = await audit.list(1000, cursor);
      for (const event of page.events) known.add(fingerprintOf(event));
      cursor = page.cursor;
    }
    return known;
  }

  async function restoreEvent({ at, actor, action, target, detail }: LineOf<'audit'>) {
    const event = { at: Date.parse(at), actor, action, target, detail };
    if ((await (knownEvents ??= readKnownEvents())).has(fingerprintOf(event))) return;
    if (!dryRun) await audit.append(event);
    report.tally('Audit events restored');
  }

  return {
    ownerIds,

    /** Looks up the owners that the file names without holding their accounts. */
    async findOwners(owners: unknown[]): Promise<void> {
      for (const owner of owners) {
        if (typeof owner === 'string' && owner.length <= 254 && !ownerIds.has(owner))
          ownerIds.set(owner, (await accounts.findByEmail(owner.toLowerCase()))?.id);
      }
    },

    async restore(given: Record<string, unknown>): Promise<void> {
      const line = validate(instanceLine, given, 'ERR_INVALID_FILE');
      if (line.type === 'instance' || line.type === 'end') return;
      if (!job.restoring)
        throw new Problem(
          'ERR_FORBIDDEN',
          `A line of type "${line.type}" is restored only by an admin, from a whole backup.`,
        );
      switch (line.type) {
        case 'domain':
          return restoreDomain(line);
        case 'account':
          return restoreAccount(line);
        case 'blocklist':
          return restoreBlocklist(line);
        case 'audit':
          return restoreEvent(line);
        case 'condemned':
          if (!dryRun) await bans.condemn([line.fingerprint], line.by);
          return report.tally('Condemned URLs in the backup');
      }
    },
  };
}
