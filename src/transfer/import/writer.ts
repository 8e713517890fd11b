import { hash } from 'node:crypto';
import { GENERATED_LENGTH, readingsOf, slotOfLink } from '../../links/code.ts';
import {
  createdAtOf,
  destinationsOf,
  isProtected,
  newLinkId,
  purgeAtOf,
  statusOf,
  type Link,
} from '../../links/link.ts';
import { holderAmong } from '../../links/records.ts';
import { isAdmin } from '../../platform/http/route.ts';
import { hashPassword } from '../../platform/password.ts';
import { Problem } from '../../platform/problem.ts';
import { createTurns } from '../../platform/turns.ts';
import { asResult, createWithinQuota } from '../each.ts';
import { quoted } from '../read/source.ts';
import type { Candidate, Job } from './job.ts';
import { createSeen } from './seen.ts';

const taken = (link: Link, by: string) => new Problem('ERR_ALIAS_TAKEN', `${quoted(link.code)} is taken by ${by}.`);

/** Whether `holder` already does for visitors what `link` would. A stranger's protected link gives nothing away. */
function standsFor(holder: Link, link: Link, now: number): boolean {
  if (holder.code !== link.code || holder.url !== link.url || purgeAtOf(holder) <= now) return false;
  if (holder.owner === link.owner) return true;
  const lasts = holder.owner !== '' && (holder.expireAt ?? Infinity) >= (link.expireAt ?? Infinity);
  return lasts && statusOf(holder, now) === 'active' && !isProtected(holder, now);
}

const whyPresent = (holder: Link, link: Link) =>
  holder.owner === link.owner ? 'here already' : 'here already in another account, which controls them';

/** Decides what becomes of each link, the same way in a dry run, and stores those that are new. */
export function createWriter(job: Job, capacity: number, secret: string) {
  const { caller, linkStore, screen, stats, reports, report } = job;
  const firstUse = createSeen(capacity);
  const mayTwinWith = (link: Link) => (holder: Link) => isAdmin(caller) || holder.owner === link.owner;
  const inTurn = createTurns(Infinity);

  /** As hard to guess as a random code, but the same in every run, so a row with no code is never imported twice. */
  function generateCode(candidate: Candidate): void {
    const text = hash('sha512', `${secret} import ${candidate.link.code} ${candidate.identity}`, 'base64');
    candidate.link.code = text.replace(/\W/g, '').slice(0, GENERATED_LENGTH);
  }

  async function heldFor(candidates: Candidate[], now: number): Promise<Link[][]> {
    for (const candidate of candidates) if (candidate.identity) generateCode(candidate);
    const held = await linkStore.readSlots(candidates.map(({ link }) => slotOfLink(link)));
    const clashing = candidates.flatMap(({ link, identity }, at) =>
      identity && held[at]![0] && !held[at]!.some((other) => standsFor(other, link, now)) ? at : [],
    );
    if (clashing.length === 0) return held;
    const again = await heldFor(
      clashing.map((at) => candidates[at]!),
      now,
    );
    clashing.forEach((at, place) => (held[at] = again[place]!));
    return held;
  }

  /** An exact match wins, so `menu.` would take the visits to someone's `menu` at the end of a sentence, and `menu+` its preview. */
  async function refuseCapture(link: Link): Promise<void> {
    for (const { code, preview } of readingsOf(link.code)) {
      const other = await linkStore.find(link.domain, code);
      if ((other && other.owner !== link.owner) || (preview && !caller.trusted))
        throw taken(link, `the link ${quoted(code)}`);
    }
  }

  /** A backup's links keep the standing that they had; the sweep after it applies the blocklist. */
  function banOn({ link }: Candidate): Promise<Problem | void> | undefined {
    if (job.restoring || link.block) return undefined;
    const screening = screen.refuseBanned(destinationsOf(link));
    return (isAdmin(caller) ? screening : screening.then(() => refuseCapture(link))).catch(asResult);
  }

  async function restoreReports({ link, reports: received = [], queuedAt }: Candidate): Promise<void> {
    await Promise.all(received.map((one) => reports.add(link, one)));
    if (queuedAt !== undefined) await reports.enqueue(link, queuedAt);
  }

  const hashInTurn = (password: string) =>
    inTurn('', () => {
      job.signal.throwIfAborted();
      return hashPassword(password);
    });

  async function store(candidate: Candidate): Promise<void> {
    const { link, password } = candidate;
    if (job.dryRun) return;
    if (password) link.passwordHash = await hashInTurn(password);
    await job.confirmCaller();
    // Stats go first: once the link is there, a second run skips it and a visit starts new ones.
    if (candidate.stats) await stats.restore(link, candidate.stats);
    const holder = await linkStore.add(link, mayTwinWith(link));
    if (holder) throw new Problem('ERR_ALIAS_TAKEN', taken(link, 'another link').message, { holder });
    if (candidate.reports ?? candidate.queuedAt) await restoreReports(candidate);
    if (!job.restoring) await screen.scanLater(link);
  }

  /** Among a million rows, two may be given one code before either is stored. The later takes its next. */
  function useInFile(candidate: Candidate): ReturnType<typeof firstUse> {
    const { link, identity } = candidate;
    const use = firstUse(`${link.domain}#${link.code}`, link.url);
    if (use !== 'different' || !identity) return use;
    generateCode(candidate);
    return useInFile(candidate);
  }

  /** Reports a link that is not to be stored. */
  function isNew(candidate: Candidate, held: Link[], ban: Problem | void, now: number): boolean {
    const { line, link, password } = candidate;
    const present = held.find((other) => standsFor(other, link, now));
    const holder = held[0] && holderAmong(held, link, mayTwinWith(link), now);
    if (purgeAtOf(link) <= now) report.skip('ended over 30 days ago');
    else if (present?.deletedAt !== undefined && link.deletedAt === undefined)
      report.skip('deleted here, and restorable');
    else if (present && (password || isProtected(link, now)) && !isProtected(present, now))
      report.fail(line, taken(link, 'a link that is not protected as this one is'));
    else if (present) report.skip(whyPresent(present, link));
    else if (ban) report.fail(line, ban, link.code);
    else if (holder)
      report.fail(line, taken(link, holder.code === link.code ? 'another link' : 'a link in other letter case'));
    else {
      const use = useInFile(candidate);
      if (use === 'same') report.skip('repeated in the file');
      if (use === 'different') report.fail(line, taken(link, 'another link'));
      if (use === 'new' && held.some((other) => other.code !== link.code && !other.generated))
        report.tally('Codes that differ from one here only by case; each now answers only as written');
      return use === 'new';
    }
    return false;
  }

  /** Gives the candidates that are new. It looks them up at once, and decides after the batch `before` has been. */
  async function sift(candidates: Candidate[], before: Promise<unknown>): Promise<Candidate[]> {
    const now = Date.now();
    const [held, bans] = await Promise.all([
      heldFor(candidates, now),
      Promise.all(candidates.map(async (one) => banOn(one))),
      before,
    ]);
    const outage = bans.find((ban) => ban && ban.status >= 500);
    if (outage) throw outage;

    const unfinished: Candidate[] = [];
    const fresh = candidates.filter((candidate, at) => {
      const { link } = candidate;
      const namesake = held[at]!.find((other) => other.id === link.id);
      if (!isNew(candidate, held[at]!, bans[at], now)) {
        if (namesake?.code === link.code && !namesake.cleared && candidate.reports) unfinished.push(candidate);
        return false;
      }
      // An id from a file must not reach another link's stats.
      if (namesake) link.id = newLinkId(createdAtOf(link.id));
      return true;
    });
    if (!job.dryRun) await Promise.all(unfinished.map(restoreReports));
    return fresh;
  }

  async function write(fresh: Candidate[]): Promise<void> {
    const results = await createWithinQuota(job.spend, fresh, store);
    results.forEach((result, at) => {
      const { line, link } = fresh[at]!;
      if (!(result instanceof Problem)) return report.created();
      if (result.status >= 500 || result.code === 'ERR_UNAUTHORIZED') throw result;
      const holder = result.members.holder as Link | undefined;
      if (holder && standsFor(holder, link, Date.now())) report.skip(whyPresent(holder, link));
      else report.fail(line, result, link.code);
    });
  }

  let sifted: Promise<Candidate[]> = Promise.resolve([]);
  return {
    /** Gives those to `write`. Call it for each batch in the file's order; the last need not have finished. */
    sift: (candidates: Candidate[]) => (sifted = sift(candidates, sifted)),
    write,
  };
}
