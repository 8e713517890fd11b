import type { DestinationPolicy } from '../../links/destination.ts';
import { Problem } from '../../platform/problem.ts';
import { detached } from '../../platform/text.ts';
import { BACKUP_VERSION } from '../backup-lines.ts';
import { attempt } from '../each.ts';
import { addressesOf } from '../read/addresses.ts';
import { orderShownBy, type DateOrder } from '../read/dates.ts';
import { quoted, type Fields, type Source } from '../read/source.ts';
import { unreadable } from '../read/text.ts';
import { isDeleted } from './foreign-row.ts';

const MAX_LINKS = 5_000_000;
const MAX_HOSTS = 2000;
const DATES = ['createdAt', 'startAt', 'expireAt', 'expiry'] as const;

/** What must be known of a whole file before its first link is written. */
export interface Survey {
  rows: number;
  links: number;
  /** The links' hosts, as written. */
  hosts: Set<string>;
  /** A Shorthop export has links on its default domain, which it does not name. */
  usesDefault: boolean;
  /** The hosts that a backup registers. */
  domains: Set<string>;
  isBackup: boolean;
  /** The first date that shows each order, as `"13/01/2030" on line 2`. */
  dates: Partial<Record<DateOrder | 'either', string>>;
}

export async function surveyOf(source: Source, policy: DestinationPolicy, signal: AbortSignal): Promise<Survey> {
  const survey: Survey = {
    rows: 0,
    links: 0,
    hosts: new Set(),
    usesDefault: false,
    domains: new Set(),
    isBackup: false,
    dates: {},
  };
  let hasEnd = false;

  function noteHost(hosts: Set<string>, host: unknown) {
    if (typeof host !== 'string' || !host || hosts.has(host)) return;
    if (hosts.add(detached(host.slice(0, 300))).size > MAX_HOSTS)
      throw unreadable(`The file has short links on over ${MAX_HOSTS} hosts. Is its "domain" column something else?`);
  }

  function noteFields(fields: Fields, line: number) {
    for (const name of DATES) {
      const date = fields[name];
      const order = typeof date === 'string' && orderShownBy(date.trim());
      if (order) survey.dates[order] ??= `${quoted(date)} on line ${line}`;
    }
    const addresses = attempt(() => (isDeleted(fields) ? [] : addressesOf(fields, source.product, policy)));
    if (addresses instanceof Problem) return;
    survey.links += addresses.length;
    survey.usesDefault ||= source.product === 'shorthop' && addresses.some(({ host }) => !host);
    for (const { host } of addresses) noteHost(survey.hosts, host);
  }

  function noteOwn({ type, domain, host, version }: Record<string, unknown>) {
    survey.links++;
    survey.usesDefault ||= type === 'link' && !domain;
    if (type === 'link') noteHost(survey.hosts, domain);
    if (type === 'domain') noteHost(survey.domains, host);
    survey.isBackup ||= type === 'instance';
    hasEnd ||= type === 'end';
    if (type === 'instance' && version !== BACKUP_VERSION)
      throw unreadable('This backup is from a newer Shorthop. Upgrade this one first.');
  }

  for await (const rows of source.rows()) {
    signal.throwIfAborted();
    for (const { line, fields, own } of rows) {
      if (fields) noteFields(fields, line);
      else if (own) noteOwn(own);
    }
    survey.rows += rows.length;
    if (Math.max(survey.rows, survey.links) > MAX_LINKS)
      throw new Problem('ERR_BODY_TOO_LARGE', 'Send at most 5 million links at a time.');
  }
  if (survey.isBackup && !hasEnd)
    throw unreadable('This backup was cut short. To restore what it holds even so, add the line {"type":"end"}.');
  return survey;
}

/** The order of day and month, from the file itself where it shows one. */
export function dateOrderOf({ dates }: Survey, source: Source): DateOrder | undefined {
  const fix = 'Give the date order, dmy or mdy.';
  if (dates.dmy && dates.mdy)
    throw unreadable(`${dates.dmy} has the day first and ${dates.mdy} the month. ${fix}`, 'date_order');
  if (dates.dmy ?? dates.mdy) return dates.dmy ? 'dmy' : 'mdy';
  if (!dates.either) return undefined;
  if (source.product !== 'bitly')
    throw unreadable(`${dates.either} could have the day or the month first. ${fix}`, 'date_order');
  source.notes.add(`Dates such as ${dates.either} were read with the month first, as Bitly writes them.`);
  return 'mdy';
}
