import type { ComponentChildren } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { api, apiUrl, type PageJson } from '../lib/api.ts';
import { useEdition, useLoad } from '../lib/load.ts';
import { changeQuery, place, turnPage, type Query } from '../lib/router.ts';
import { Icon } from './icon.tsx';
import { Empty, Loaded } from './states.tsx';

const PAGE_SIZE = 25;
const TYPING_PAUSE_MS = 200;

/** One page of a list at a time, so that neither the request nor the document grows with the list. */
export function usePages<Page extends PageJson<unknown>>(path: string, query: Query = {}) {
  const list = apiUrl(path, query);
  const { cursors = [], scrollY } = place.use().position;
  const cursor = cursors.at(-1);
  const loading = useLoad(
    (signal) => api.get<Page>(path, { query: { ...query, cursor, limit: PAGE_SIZE }, signal }),
    [list, cursor, useEdition()],
  );
  useLayoutEffect(() => {
    if (loading.data && scrollY) turnPage(cursors, scrollY);
  }, [loading.data === undefined]);
  return { ...loading, cursors, turnTo: (next: string[]) => loading.busy || turnPage(next) };
}

interface PagedProps<Page extends PageJson<unknown>> {
  pages: ReturnType<typeof usePages<Page>>;
  empty: ComponentChildren;
  children: (items: Page['items']) => ComponentChildren;
}

export function Paged<Page extends PageJson<unknown>>({ pages, empty, children }: PagedProps<Page>) {
  const { cursors, turnTo, busy } = pages;
  return (
    <Loaded from={pages}>
      {({ items, next_cursor: next }) => {
        const hasOthers = next !== null || cursors.length > 0;
        // A long search answers in parts, and the last items of a page can be deleted.
        const nothing = hasOthers ? <Empty icon="search" title="Nothing on this page" /> : empty;
        return (
          <div class="stack" aria-busy={busy}>
            {items.length > 0 ? children(items) : nothing}
            {hasOthers && (
              <nav class="pager" aria-label="Pages">
                <button class="button" disabled={cursors.length === 0} onClick={() => turnTo(cursors.slice(0, -1))}>
                  <Icon name="back" /> Previous
                </button>
                <span class="soft">Page {cursors.length + 1}</span>
                <button class="button" disabled={!next} onClick={() => turnTo([...cursors, next!])}>
                  Next <Icon name="next" />
                </button>
              </nav>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

interface FilterProps {
  /** The query parameter that it sets. */
  name: string;
  label: string;
  icon?: 'search' | 'tag';
  suggestions?: string[];
}

export function TextFilter({ name, label, icon = 'search', suggestions }: FilterProps) {
  const applied = place.use().query[name] ?? '';
  const [typed, setTyped] = useState(applied);
  const timer = useRef(0);
  useEffect(() => {
    setTyped(applied);
    return () => clearTimeout(timer.current);
  }, [applied]);

  function type(text: string) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => changeQuery({ [name]: text }), TYPING_PAUSE_MS);
  }
  return (
    <div class={`filter by-${icon}`}>
      <Icon name={icon} />
      <input
        type="search"
        list={suggestions && `${name}-suggestions`}
        aria-label={label}
        placeholder={label}
        value={typed}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
      {suggestions && (
        <datalist id={`${name}-suggestions`}>
          {suggestions.map((value) => (
            <option value={value} />
          ))}
        </datalist>
      )}
    </div>
  );
}
