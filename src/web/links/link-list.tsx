import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { LinkJson } from '../../links/schemas.ts';
import type { PageJson } from '../lib/api.ts';
import { useEdition, useOnReturn } from '../lib/load.ts';
import { changeQuery, place } from '../lib/router.ts';
import { useInstance } from '../lib/session.ts';
import { optionsOf } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import type { MenuItem } from '../ui/menu.tsx';
import { Paged, TextFilter, usePages } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { blockLink, clearLink, deleteLinks, openRefresh, openTagging, restoreLinks } from './actions.tsx';
import { openEditLink } from './link-form.tsx';
import { LinkRow, sharingItems, STATUS_LABELS } from './link-row.tsx';

/** What can be done to one link or to several. */
function changeItems(links: LinkJson[]): MenuItem[] {
  if (links.every((link) => link.deleted_at))
    return [{ icon: 'refresh', label: 'Restore', run: () => restoreLinks(links) }];
  const live = links.filter((link) => !link.deleted_at);
  return [
    { icon: 'refresh', label: 'Refresh', run: () => openRefresh(links) },
    { icon: 'trash', label: 'Delete', danger: true, run: () => deleteLinks(live) },
  ];
}

function rowItems(link: LinkJson, isAdmin: boolean): (MenuItem | false)[] {
  const moderation: MenuItem = link.blocked_by
    ? { icon: 'check', label: 'Unblock', run: () => clearLink(link) }
    : { icon: 'block', label: 'Block', run: () => blockLink(link) };
  return [
    !link.deleted_at && { icon: 'edit', label: 'Edit', run: () => openEditLink(link) },
    ...sharingItems(link),
    isAdmin &&
      link.owner !== null && { icon: 'user', label: "Owner's links", run: () => changeQuery({ owner: link.owner }) },
    isAdmin && moderation,
    ...changeItems([link]),
  ];
}

function Rows({ links, moderates }: { links: LinkJson[]; moderates: boolean }) {
  const [picked, setPicked] = useState<string[]>([]);
  useLayoutEffect(() => setPicked([]), [useEdition()]);
  const selected = links.filter((link) => picked.includes(link.short_url));
  const isAll = selected.length === links.length;
  const toggle = ({ short_url: url }: LinkJson) =>
    setPicked(picked.includes(url) ? picked.filter((other) => other !== url) : [...picked, url]);
  const bulk: MenuItem[] = [{ icon: 'tag', label: 'Tag', run: () => openTagging(selected) }, ...changeItems(selected)];

  return (
    <div class="card">
      <div class="list-head" role="group" aria-label="Selection">
        <label class="check grow">
          <input
            type="checkbox"
            checked={isAll}
            indeterminate={selected.length > 0 && !isAll}
            onChange={() => setPicked(isAll ? [] : links.map((link) => link.short_url))}
          />
          {selected.length > 0 ? `${selected.length} selected` : 'Select all'}
        </label>
        {selected.length > 0 &&
          bulk.map(({ icon, label, danger, run }) => (
            <button class={danger ? 'button small bad' : 'button small'} onClick={run}>
              <Icon name={icon} /> {label}
            </button>
          ))}
      </div>
      <ul class="rows">
        {links.map((link) => (
          <LinkRow key={link.short_url} link={link} actions={rowItems(link, moderates)}>
            <input
              type="checkbox"
              aria-label={`Select ${link.code}`}
              checked={selected.includes(link)}
              onChange={() => toggle(link)}
            />
          </LinkRow>
        ))}
      </ul>
    </div>
  );
}

const NoMatch = () => (
  <Empty icon="search" title="No links match">
    <button class="button" onClick={() => changeQuery({ q: '', tag: '', status: '', owner: '' })}>
      Clear filters
    </button>
  </Empty>
);

/** The caller's links or, from `/admin/links`, everyone's. */
export function LinkList({ path, empty }: { path: '/links' | '/admin/links'; empty: ComponentChildren }) {
  const { q, tag, status = '', owner } = place.use().query;
  const isAdmin = useInstance().user?.role === 'admin';
  const pages = usePages<PageJson<LinkJson>>(path, { q, tag, status, owner });
  useOnReturn(pages.reload);
  const tags = [...new Set(pages.data?.items.flatMap((link) => link.tags))].sort();

  return (
    <div class="stack">
      <div class="toolbar">
        <TextFilter name="q" label="Search links" />
        <TextFilter name="tag" label="Tag" icon="tag" suggestions={tags} />
        <select
          aria-label="Status"
          value={status}
          onChange={({ currentTarget }) => changeQuery({ status: currentTarget.value })}
        >
          {optionsOf([['', 'All links'], ...Object.entries(STATUS_LABELS)])}
        </select>
      </div>
      {status === 'deleted' && <p class="hint">A deleted link can be restored for 30 days.</p>}
      <Paged pages={pages} empty={q || tag || status || owner ? <NoMatch /> : empty}>
        {(links) => <Rows links={links} moderates={isAdmin && path === '/admin/links'} />}
      </Paged>
    </div>
  );
}
