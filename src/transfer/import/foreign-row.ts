import { checkImportedCode } from '../../links/code.ts';
import { checkDestination } from '../../links/destination.ts';
import { LATEST_TIME } from '../../links/expiry.ts';
import { changesFrom, checkSchedule } from '../../links/fields.ts';
import { createdAtOf, newLinkId, type Link } from '../../links/link.ts';
import { editBody, MAX_TAG_LENGTH, MAX_TAGS, MAX_TITLE_LENGTH } from '../../links/schemas.ts';
import { validate } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import { DAY, HOUR } from '../../platform/time.ts';
import { attempt } from '../each.ts';
import { addressesOf, type Address } from '../read/addresses.ts';
import { quoted, type Fields, type Source } from '../read/source.ts';
import { badValue, countOf, flagOf, isSet, jsonListOf, settingOf, textOf } from '../read/values.ts';
import type { Candidate, Job } from './job.ts';
import { passwordOf } from './password.ts';

const NO_DATE = /^(?:never|no expiry|false|no|0|0000-00-00.*)$/i;
const STOPPED =
  /^(?:blocked|banned|disabled|inactive|deactivated|suspended|paused|draft|private|locked|(?:password.?)?protected)$/i;

export const isDeleted = (fields: Fields): boolean =>
  /^(?:deleted|removed|trashed)$/i.test(textOf(fields.status, 'status')) || isSet(fields.deleted, 'deletion');

const leftOut = (why: string) => new Problem('ERR_FORBIDDEN', `${why}, so it was left out.`);

/** Whatever stopped a link at the source must not be lost on the way. */
function refuseRevival(fields: Fields, { expireAt, maxClicks }: Link): void {
  const status = textOf(fields.status, 'status').toLowerCase();
  if (STOPPED.test(status)) throw leftOut(`The link is ${status} at the source`);
  if (isSet(fields.disabled, 'ban') || flagOf(fields.enabled, 'active flag') === false)
    throw leftOut('The link is banned or disabled at the source');
  if ((status === 'expired' || status === 'exhausted') && expireAt === undefined && maxClicks === undefined)
    throw leftOut(`The link is ${status} at the source, and the file gives no expiry or limit`);
}

/**
 * All that a row says of its link, without what depends on when it is imported. Its code is made from this, so a change
 * would have a file that was imported by one release go in again with the next.
 */
function identityOf(link: Link, fields: Fields, password: string | undefined): string {
  const { owner, domain, url, title, tags, startAt, maxClicks, usedClicks, importedClicks } = link;
  return JSON.stringify([
    [owner, domain, url, title, tags, password],
    [settingOf(fields.createdAt, 'creation date'), startAt, fields.expireAt ? link.expireAt : fields.expiry],
    [maxClicks, usedClicks, importedClicks],
    [link.forwardQuery, link.publicStats, link.redirectStatus, link.expiredUrl, link.rules],
  ]);
}

/** Gives a function from a row of any table or foreign JSON to its links. */
export function foreignRowReader(job: Job, { product, kind }: Source, readDate: (text: string) => number) {
  const { caller, report, policy, domains } = job;
  const tagSeparator = product === 'shorthop' || product === 'shlink' ? '|' : product === 'dub' ? ',' : /[,;|]/;

  function timeOf(value: unknown, what: string): number | undefined {
    const text = settingOf(value, what);
    if (!text || NO_DATE.test(text)) return undefined;
    const time = readDate(text);
    if (Number.isNaN(time)) throw badValue(what, value, 'Write it as 2030-01-31 or 2030-01-31T09:00:00Z.');
    // Databases write the ends of their calendar for "none".
    return time < DAY || time > LATEST_TIME ? undefined : time;
  }

  /** As in the API, a small number under `expiry` is hours. */
  function expiryOf(fields: Fields, now: number): number | undefined {
    const expireAt = timeOf(fields.expireAt, 'expiry');
    // A spreadsheet's day number that has passed is as likely a span, such as 43200 seconds.
    if (expireAt && expireAt < now && /^\d{5}$/.test(textOf(fields.expireAt, 'expiry')))
      throw badValue('expiry', fields.expireAt, 'Write it as 2030-01-31.');
    if (expireAt !== undefined || fields.expiry === undefined) return expireAt;
    const text = settingOf(fields.expiry, 'expiry');
    if (/^(?:\d{5,7}|20[2-9]\d)$/.test(text))
      throw badValue('expiry', text, 'It could be hours or a date. Write it as 2030-01-31.');
    if (!/^\d{1,4}(?:[.,]\d\d?)?$/.test(text)) return timeOf(text, 'expiry');
    const hours = Number(text.replace(',', '.'));
    return hours > 0 ? now + Math.round(hours * HOUR) : undefined;
  }

  // A label is no reason to lose a link.
  function label(value: unknown, what: string, most: number): string {
    const text = textOf(value, what).replace(/[\p{Cc}\p{Cs}]+/gu, ' ');
    if (text.length <= most) return text.trim();
    report.tally(`Each ${what} is cut to ${most} characters. Cut`);
    return text
      .slice(0, most)
      .replace(/\p{Cs}$/u, '')
      .trim();
  }

  function tagsOf(value: unknown): string[] | undefined {
    const given = jsonListOf(value) ?? textOf(value, 'tags').split(tagSeparator);
    // Dub's API has an object for each.
    const names = given.map((tag) =>
      label((tag as { name?: unknown } | null)?.name ?? tag, 'tag', MAX_TAG_LENGTH).normalize(),
    );
    const tags = [...new Set(names)].filter(Boolean);
    if (tags.length > MAX_TAGS) report.tally(`Links that kept only their first ${MAX_TAGS} tags`);
    return tags.length > 0 ? tags.slice(0, MAX_TAGS) : undefined;
  }

  /** The rare fields, which go through the API's own checks. */
  function behaviourOf(fields: Fields): Partial<Link> | undefined {
    const status = countOf(fields.redirectStatus, 'redirect status') ?? 302;
    const expired = settingOf(fields.expiredUrl, 'expired URL');
    const rules = jsonListOf(fields.rules) ?? (settingOf(fields.rules, 'rules') || undefined);
    if (isSet(fields.hasRules, 'rule flag')) report.tally('Links whose redirect rules must be made again');
    if (status === 302 && !expired && !rules) return undefined;
    return changesFrom(validate(editBody, { redirect_status: status, expired_url: expired, rules }), policy);
  }

  function linkOf(fields: Fields, now: number): Link {
    const url = textOf(fields.url, 'destination');
    if (!url) throw new Problem('ERR_INVALID_URL', 'The row has no destination.');
    const createdAt = timeOf(fields.createdAt, 'creation date') ?? now;
    if (createdAt > now + DAY) throw badValue('creation date', fields.createdAt, 'It lies in the future.');
    const link: Link = {
      id: newLinkId(Math.min(createdAt, now)),
      domain: '',
      code: '',
      url: checkDestination(url, policy),
      owner: caller.id,
      generated: false,
      trusted: caller.trusted,
      expireAt: expiryOf(fields, now),
      tokenHash: undefined,
      title: label(fields.title, 'title', MAX_TITLE_LENGTH) || undefined,
      tags: fields.tags ? tagsOf(fields.tags) : undefined,
      startAt: timeOf(fields.startAt, 'start'),
      maxClicks: countOf(fields.maxClicks, 'click limit') || undefined,
      usedClicks: undefined,
      importedClicks: countOf(fields.clicks, 'click count') || undefined,
      forwardQuery: (flagOf(fields.forwardQuery, 'query forwarding') ?? product === 'shlink') || undefined,
      publicStats: flagOf(fields.publicStats, 'public stats flag') || undefined,
    };
    if (link.maxClicks)
      link.usedClicks =
        countOf(fields.usedClicks, 'used clicks') ?? (product === 'shorthop' ? undefined : link.importedClicks);
    checkSchedule(link);
    refuseRevival(fields, link);
    return Object.assign(link, behaviourOf(fields));
  }

  function placed(link: Link, { host, code }: Address): Link {
    link.domain = job.domainIds.get(host) ?? domains.idOf(host);
    link.generated = !code;
    link.code = code && checkImportedCode(code);
    return link;
  }

  return (fields: Fields, line: number, into: Candidate[]): void => {
    if (isDeleted(fields)) return report.skip('deleted at the source');
    const first = linkOf(fields, Date.now());
    const password = passwordOf(fields, kind, report);
    addressesOf(fields, product, policy).forEach((address, at) => {
      // The row's clicks count once.
      const own = at === 0 ? first : { ...first, id: newLinkId(createdAtOf(first.id)), importedClicks: undefined };
      const link = attempt(() => placed(own, address));
      if (link instanceof Problem) return report.fail(line, about(address.code, link));
      into.push({ line, link, password, identity: link.generated ? identityOf(link, fields, password) : undefined });
    });
  };
}

const about = (code: string, problem: Problem) =>
  problem.code === 'ERR_INVALID_ALIAS' ? new Problem(problem.code, `${quoted(code)}: ${problem.message}`) : problem;
