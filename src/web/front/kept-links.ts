import type { LinkJson } from '../../links/schemas.ts';
import { api, isUnauthorized } from '../lib/api.ts';
import { createStore } from '../lib/store.ts';
import { linkPath } from '../links/address.ts';

/** An anonymous link that this browser made. Nothing else holds its token. */
export interface KeptLink {
  link: LinkJson;
  token: string;
  checkedAt: number;
}

const FRESH_MS = 15_000;

// Two instances can share an origin under different paths.
const storageKey = () => `shorthop links ${new URL(document.baseURI).pathname}`;

export const keptLinks = createStore<KeptLink[]>([]);

/** Starts from what is stored, as another tab may have added to it. */
function update(change: (links: KeptLink[]) => KeptLink[]): void {
  try {
    const links = change(JSON.parse(localStorage.getItem(storageKey()) ?? '[]') as KeptLink[]);
    localStorage.setItem(storageKey(), JSON.stringify(links));
    keptLinks.set(links);
  } catch {
    // Where storage is blocked or full, the list lasts as long as the page.
    keptLinks.set(change(keptLinks.get()));
  }
}

export function readKeptLinks(): KeptLink[] {
  update((links) => links);
  return keptLinks.get();
}

export const keep = (link: LinkJson, token: string): void =>
  update((links) => [{ link, token, checkedAt: Date.now() }, ...links]);

const forget = (token: string) => update((links) => links.filter((kept) => kept.token !== token));

/** Undefined once the link is purged, or its alias has gone to someone else. */
async function withToken<Reply>({ token }: KeptLink, call: Promise<Reply>): Promise<Reply | undefined> {
  try {
    return await call;
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    forget(token);
    return undefined;
  }
}

export async function check(kept: KeptLink): Promise<LinkJson | undefined> {
  const { token } = kept;
  const link = await withToken(kept, api.get<LinkJson>(linkPath(kept.link), { token }));
  if (link) update((links) => links.map((old) => (old.token === token ? { link, token, checkedAt: Date.now() } : old)));
  return link;
}

/** Each check spends some of the visitor's small API quota. One that fails leaves the last known state on show. */
export function checkStale(links: KeptLink[]): void {
  for (const kept of links) if (Date.now() - kept.checkedAt > FRESH_MS) check(kept).catch(() => {});
}

export async function deleteKept(kept: KeptLink): Promise<void> {
  await withToken(kept, api.delete(linkPath(kept.link), { token: kept.token }));
  forget(kept.token);
}
