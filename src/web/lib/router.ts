import { createStore } from './store.ts';

export type Query = Record<string, string | number | boolean | string[] | null | undefined>;

/** Leaves out what is empty, and repeats a name for each item of a list. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? [[name, String(value)]] : [])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

/** The path below the base, with no slash at either end. */
function pathOf({ pathname }: URL | Location): string {
  const base = new URL(document.baseURI).pathname;
  return pathname.slice(`${pathname}/`.startsWith(base) ? base.length : 1).replace(/\/$/, '');
}

/** What an entry of the history keeps, so that Back returns to the same rows. */
interface Position {
  /** The cursors of the pages turned so far. */
  cursors?: string[];
  scrollY?: number;
}

const here = () => ({
  position: (history.state ?? {}) as Position,
  path: pathOf(location),
  query: Object.fromEntries(new URLSearchParams(location.search)) as Record<string, string | undefined>,
});

export const place = createStore(here());

export function navigate(href: string): void {
  history.replaceState({ ...place.get().position, scrollY }, '');
  history.pushState(null, '', href);
  place.set(here());
  scrollTo(0, 0);
  document.querySelector('main')!.focus({ preventScroll: true });
}

/** Filters live in the address, so that they survive a reload and can be shared. */
export function changeQuery(changes: Query): void {
  history.replaceState(null, '', withQuery(location.pathname, { ...place.get().query, ...changes }));
  place.set(here());
}

/** Also forgets any `scrollY`, so that a reload does not go back to it. */
export function turnPage(cursors: string[], top = 0): void {
  history.replaceState({ cursors }, '');
  place.set(here());
  scrollTo(0, top);
}

export function followLinksInPlace(): void {
  addEventListener('popstate', () => place.set(here()));
  addEventListener('click', (event) => {
    const href = (event.target as Element).closest('a:not([target])')?.getAttribute('href');
    if (!href || !/^(\.\/$|app\b)/.test(href) || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    navigate(href);
  });
}
