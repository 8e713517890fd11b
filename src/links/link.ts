import { randomInt } from 'node:crypto';
import { Problem } from '../platform/problem.ts';
import { DAY } from '../platform/time.ts';

export const DEVICES = ['desktop', 'mobile', 'tablet', 'tv'] as const;
export const SYSTEMS = ['android', 'ios', 'windows', 'macos', 'linux', 'chromeos'] as const;
export const STATUSES = ['active', 'scheduled', 'expired', 'exhausted', 'deleted', 'blocked'] as const;
export type Status = (typeof STATUSES)[number];

/** A visit must match every condition given, by any of its values. A rule has either `url` or `split`. */
export interface Rule {
  device?: (typeof DEVICES)[number][];
  os?: (typeof SYSTEMS)[number][];
  country?: string[];
  language?: string[];
  url?: string;
  split?: { url: string; weight: number }[];
}

export interface Block {
  by: 'admin' | 'scanner' | 'reports' | 'domain' | 'owner';
  at: number;
  reportUrl?: string;
}

/** Times are Unix milliseconds. The names from `title` on are stored as they stand here, so they are fixed. */
export interface Link {
  /** Sorts by creation. Clicks, stats and reports carry it, so a reused alias starts clean. */
  id: string;
  /** A domain's id; empty for the default. */
  domain: string;
  code: string;
  url: string;
  /** An account's id; empty for an anonymous link. */
  owner: string;
  generated: boolean;
  /** Made by an admin, or by an account that an admin made or let in. */
  trusted: boolean;
  expireAt?: number;
  tokenHash?: string;

  title?: string;
  tags?: string[];
  publicStats?: true;
  redirectStatus?: 301 | 307 | 308;
  forwardQuery?: true;
  passwordHash?: string;
  maxClicks?: number;
  usedClicks?: number;
  /** Clicks that another shortener counted. */
  importedClicks?: number;
  startAt?: number;
  expiredUrl?: string;
  rules?: Rule[];
  deletedAt?: number;
  block?: Block;
  /** An admin looked at these destinations and let them stand. */
  cleared?: true;
  /** Random for each write, so that a writer can tell its own change from an equal one. */
  revision?: string;
}

const RETENTION_MS = 30 * DAY;

const TIME_DIGITS = 9;
const SERIAL_DIGITS = 5;
const SERIALS = 36 ** SERIAL_DIGITS;
export const ID_LENGTH = TIME_DIGITS + SERIAL_DIGITS;
export const LINK_ID = new RegExp(`^[0-9a-z]{${ID_LENGTH}}$`);

let serial = randomInt(SERIALS);
let last = { at: NaN, digits: '' };

/** The creation time, then a serial that keeps the order of links made in one millisecond. */
export function newLinkId(createdAt: number): string {
  serial = (serial + 1) % SERIALS;
  if (createdAt !== last.at) last = { at: createdAt, digits: createdAt.toString(36).padStart(TIME_DIGITS, '0') };
  return last.digits + serial.toString(36).padStart(SERIAL_DIGITS, '0');
}

export const createdAtOf = (id: string): number => parseInt(id.slice(0, TIME_DIGITS), 36);

export function statusOf(link: Link, now: number): Status {
  if (link.block) return 'blocked';
  if (link.deletedAt !== undefined) return 'deleted';
  if (link.expireAt !== undefined && link.expireAt <= now) return 'expired';
  if (link.maxClicks !== undefined && (link.usedClicks ?? 0) >= link.maxClicks) return 'exhausted';
  if (link.startAt !== undefined && link.startAt > now) return 'scheduled';
  return 'active';
}

/** When the link and all that belongs to it go. Infinity for an account's link that is not deleted. */
export function purgeAtOf({ owner, expireAt = Infinity, deletedAt = Infinity }: Link): number {
  return Math.min(deletedAt, owner ? Infinity : expireAt) + RETENTION_MS;
}

/** Whether a new link may take this one's code. */
export function hasFreedCode(link: Link, now: number): boolean {
  if (link.owner || link.generated) return false;
  const status = statusOf(link, now);
  return status === 'expired' || status === 'deleted';
}

/** Whether the destination must stay out of everything public. */
export const isProtected = (link: Link, now: number): boolean =>
  link.passwordHash !== undefined || link.maxClicks !== undefined || (link.startAt ?? 0) > now;

/** Every URL that the link can lead to. */
export function destinationsOf({ url, expiredUrl, rules }: Link): string[] {
  if (!expiredUrl && !rules) return [url];
  const ruled = (rules ?? []).flatMap((rule) => rule.split?.map((arm) => arm.url) ?? rule.url!);
  return [...new Set([url, ...ruled, expiredUrl ?? url])];
}

export const noSuchLink = (): Problem => new Problem('ERR_NOT_FOUND', 'There is no such link.');
