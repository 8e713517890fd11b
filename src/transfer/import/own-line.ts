import { checkImportedCode } from '../../links/code.ts';
import { changesFrom, checkSchedule } from '../../links/fields.ts';
import { createdAtOf, newLinkId, type Link } from '../../links/link.ts';
import { isAdmin } from '../../platform/http/route.ts';
import { validate } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import { ACCOUNT_ID, linkLine, type LinkLine } from '../backup-lines.ts';
import { quoted, type Row } from '../read/source.ts';
import type { Candidate, Job } from './job.ts';

const MAX_UNTRUSTED_STATS = 2 ** 16;

const timeOf = (text: string | null | undefined) => (text ? Date.parse(text) : undefined);

/** Sets what only an admin's import may say of a link. `ownerIds` has the account for each e-mail address. */
function setStanding(link: Link, given: LinkLine, ownerIds: Map<string, string | undefined>): void {
  const { owner, block } = given;
  if (block) link.block = { by: block.by, at: Date.parse(block.at), reportUrl: block.report_url };
  if (given.cleared) link.cleared = true;
  if (owner === undefined) return;
  const id = owner ? (ownerIds.get(owner) ?? ACCOUNT_ID.exec(owner)?.[0]) : '';
  if (id === undefined) throw new Problem('ERR_NOT_FOUND', `The owner ${quoted(owner)} has no account here.`);
  if (!id && !given.expire_at) throw new Problem('ERR_INVALID_EXPIRY', 'An anonymous link needs an expiry.');
  link.owner = id;
  link.trusted = !given.untrusted;
  link.tokenHash = given.token_hash;
}

/** A link from a line of Shorthop's own JSON Lines, which is checked like any other input. */
export function ownLinkOf(job: Job, { line, own }: Row, ownerIds: Map<string, string | undefined>): Candidate {
  const { caller, domains, report } = job;
  const given = validate(linkLine, own, 'ERR_INVALID_FILE');
  const createdAt = timeOf(given.created_at) ?? Date.now();
  const link: Link = {
    // The id keeps the order of links made in one millisecond.
    id: given.id && createdAtOf(given.id) === createdAt ? given.id : newLinkId(createdAt),
    domain: job.domainIds.get(given.domain ?? '') ?? domains.idOf(given.domain),
    code: checkImportedCode(given.code),
    url: '',
    owner: caller.id,
    generated: given.generated ?? false,
    trusted: caller.trusted,
    expireAt: timeOf(given.expire_at),
    tokenHash: undefined,
    passwordHash: given.password_hash,
    usedClicks: given.used_clicks,
    importedClicks: given.imported_clicks,
    deletedAt: timeOf(given.deleted_at),
  };
  Object.assign(link, changesFrom(given, job.policy));
  checkSchedule(link);

  if (isAdmin(caller)) {
    setStanding(link, given, ownerIds);
    return {
      line,
      link,
      isExported: true,
      stats: given.stats,
      reports: given.reports,
      queuedAt: timeOf(given.queued_at),
    };
  }
  if (given.block) throw new Problem('ERR_FORBIDDEN', 'The link is blocked. Only an admin can import it.');
  if (given.owner !== undefined) report.note("Only an admin's import keeps owners and reports. These links are yours.");
  if (!caller.trusted && JSON.stringify(given.stats ?? null).length > MAX_UNTRUSTED_STATS)
    throw new Problem(
      'ERR_BODY_TOO_LARGE',
      'The link has over 64 KB of stats. Ask an admin to import it, or remove "stats".',
    );
  return { line, link, isExported: true, stats: given.stats };
}
