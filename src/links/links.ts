import type { Caller } from '../platform/http/route.ts';
import { hashPassword } from '../platform/password.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { controls, refuseIfBlocked } from './access.ts';
import { checkAlias, generateCode, isReserved } from './code.ts';
import type { Domains } from './domains.ts';
import { resolveExpiry } from './expiry.ts';
import { changesFrom, checkSchedule, refuseAccountFields } from './fields.ts';
import { linkJson } from './link-json.ts';
import { destinationsOf, newLinkId, noSuchLink, type Link } from './link.ts';
import { hashManageToken, newManageToken } from './manage-token.ts';
import { canReuse } from './reuse.ts';
import type { CreateBody, EditBody, LinkJson, RefreshBody } from './schemas.ts';
import type { LinkStore } from './store.ts';

export type ScanStatus = 'clean' | 'unverified';

/** The abuse checks, which `server` hands in. Each throws a problem to refuse. */
export interface Screen {
  /** Checks against the blocklist and condemned URLs. */
  refuseBanned(urls: string[]): Promise<void>;
  /** Asks the scanner about a link that is about to be stored. Undefined where scanning is off for it. */
  scan(link: Link, urls: string[]): Promise<ScanStatus | undefined>;
  /** Has a stored link scanned in the background, if scanning is on for it. */
  scanLater(link: Link): Promise<void>;
  /** Has a link held against the blocklist again, in the background. */
  sweepLater(link: Link): Promise<void>;
}

/** A link that has passed its own checks and is not stored yet. */
export interface Draft {
  link: Link;
  manageToken?: string;
}

export interface Screened {
  link: Link;
  scan?: ScanStatus;
}

interface SaveOptions {
  password?: string | null;
  /** False leaves the scan to the background. */
  wait?: boolean;
  beforeStoring?: (draft: Draft) => Promise<unknown> | undefined;
}

interface Needs {
  settings: Settings;
  linkStore: LinkStore;
  domains: Domains;
  screen: Screen;
  countClicks: (links: Link[]) => Promise<number[]>;
}

function aliasTaken({ code, owner }: Link, holder: Link): Problem {
  const isRestorable = owner && holder.owner === owner && holder.deletedAt !== undefined;
  const fix = isRestorable ? 'You deleted its link: restore and edit that, or choose' : 'Choose';
  return new Problem('ERR_ALIAS_TAKEN', `"${code}" is taken. ${fix} another alias.`, { field: 'custom_short' });
}

function withCode(link: Link, alias?: string): Draft {
  let code = alias ?? generateCode();
  while (!alias && isReserved(code)) code = generateCode();
  const manageToken = link.owner ? undefined : newManageToken(code);
  return { link: { ...link, code, tokenHash: manageToken && hashManageToken(manageToken) }, manageToken };
}

export type Links = ReturnType<typeof createLinks>;

/** What callers can do with links, by whichever route. `domains` must be in sync. */
export function createLinks({ settings, linkStore, domains, screen, countClicks }: Needs) {
  async function screened(link: Link, urls: string[], wait = true) {
    await screen.refuseBanned(urls);
    const scan = wait ? await screen.scan(link, urls) : undefined;
    // A scan is slow enough for a ban and its sweep to pass in the meantime.
    if (scan) await screen.refuseBanned(urls);
    return scan;
  }

  return {
    draft(body: CreateBody, caller: Caller, now = Date.now()): Draft {
      const account = caller.kind === 'account' ? caller : undefined;
      if (!account && !settings.ALLOW_ANONYMOUS) throw new Problem('ERR_UNAUTHORIZED', 'Sign in to create links here.');
      if (!account) refuseAccountFields(body);

      const link: Link = {
        id: newLinkId(now),
        domain: domains.idOf(body.domain),
        code: '',
        url: '',
        owner: account?.id ?? '',
        generated: !body.custom_short,
        trusted: account?.trusted ?? false,
        expireAt: undefined,
        tokenHash: undefined,
        ...changesFrom(body, domains.policy),
      };
      const alias = body.custom_short ? checkAlias(body.custom_short) : undefined;
      link.expireAt = resolveExpiry(body, !account, settings, now);
      checkSchedule(link);
      return withCode(link, alias);
    },

    /**
     * Screens and stores a draft, taking another code if a generated one is held. `beforeStoring` sees each draft that is
     * tried. The password is hashed here, after the caller has reserved its quota.
     */
    async save(first: Draft, { password, wait = true, beforeStoring }: SaveOptions = {}): Promise<Draft & Screened> {
      // A refusal costs the caller no quota, so it must not cost a look-up of the scanner's either.
      const known =
        wait && settings.VIRUSTOTAL_API_KEY && !first.link.generated && (await linkStore.holderOf(first.link));
      if (known) throw aliasTaken(first.link, known);
      if (password) first.link.passwordHash ??= await hashPassword(password);
      for (let draft = first; ; draft = withCode(draft.link)) {
        const scan = await screened(draft.link, destinationsOf(draft.link), wait);
        if (beforeStoring) await beforeStoring(draft);
        const holder = await linkStore.add(draft.link);
        if (!holder) {
          if (scan === 'unverified' || !wait) await screen.scanLater(draft.link);
          return { link: draft.link, manageToken: draft.manageToken, scan };
        }
        if (!draft.link.generated) throw aliasTaken(draft.link, holder);
      }
    },

    /** The caller's oldest link that would do in place of the draft. */
    async findReusable({ link }: Draft, body: CreateBody): Promise<Link | undefined> {
      if (!body.reuse) return undefined;
      const others = await linkStore.findByUrl(link.owner, link.url);
      return others
        .filter((other) => canReuse(other, link, body, Date.now()))
        .sort((a, b) => (a.id < b.id ? -1 : 1))[0];
    },

    /** Someone else's link is as good as absent. */
    async findControlled(caller: Caller, code: string, domain?: string | null): Promise<Link> {
      const link = await linkStore.find(domains.idOf(domain), code);
      if (!link || !controls(caller, link)) throw noSuchLink();
      return link;
    },

    async edit(link: Link, body: EditBody, caller: Caller): Promise<Screened> {
      const changes = changesFrom(body, domains.policy);
      if (body.expiry !== undefined || body.expire_at !== undefined)
        changes.expireAt = resolveExpiry(body, !link.owner, settings, Date.now());
      if (body.password !== undefined)
        changes.passwordHash = body.password ? await hashPassword(body.password) : undefined;

      const change = (current: Link): Link => {
        refuseIfBlocked(current, caller);
        const next = { ...current, ...changes };
        if (addedDestinations(current, next).length > 0) next.cleared = undefined;
        checkSchedule(next);
        return next;
      };
      const expected = change(link);
      const added = addedDestinations(link, expected);
      const scan = added.length > 0 ? await screened(expected, added) : undefined;
      const edited = await linkStore.update(link, change);
      if (scan === 'unverified') await screen.scanLater(edited);
      if (edited.block?.by === 'domain' && addedDestinations(edited, link).length > 0) await screen.sweepLater(edited);
      return { link: edited, scan };
    },

    /** A repeat is written too, as the replicas may have missed the first. */
    remove: (link: Link) =>
      linkStore.update(link, (current) => ({ ...current, deletedAt: current.deletedAt ?? Date.now() })),

    /** Undoes a delete, and renews the expiry if one is given or the old one has passed. */
    async refresh(link: Link, body: RefreshBody, caller: Caller): Promise<Link> {
      if (domains.isRemoved(link.domain))
        throw new Problem('ERR_CONFLICT', "This link's domain was removed. An admin can add it again.");
      const now = Date.now();
      const given = body.expiry !== undefined || body.expire_at !== undefined;
      const expireAt = resolveExpiry(body, !link.owner, settings, now);
      if (!link.cleared) await screen.refuseBanned(destinationsOf(link));
      return linkStore.update(link, (current) => {
        refuseIfBlocked(current, caller);
        const renew = given || (!body.keep_expiry && (current.expireAt ?? Infinity) <= now);
        const next = { ...current, deletedAt: undefined, expireAt: renew ? expireAt : current.expireAt };
        checkSchedule(next);
        return next;
      });
    },

    async present(links: Link[]): Promise<LinkJson[]> {
      const clicks = await countClicks(links);
      return links.map((link, at) => linkJson(link, domains, clicks[at]));
    },

    async presentOne(link: Link): Promise<LinkJson> {
      return (await this.present([link]))[0]!;
    },
  };
}

function addedDestinations(before: Link, after: Link): string[] {
  const had = destinationsOf(before);
  return destinationsOf(after).filter((url) => !had.includes(url));
}
