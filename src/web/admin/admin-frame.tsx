import type { ComponentType } from 'preact';
import type { UserJson } from '../../accounts/schemas.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/load.ts';
import { place } from '../lib/router.ts';
import { LinkList } from '../links/link-list.tsx';
import { Tabs, useTitle } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { AuditTrail } from './audit-trail.tsx';
import { Blocklist } from './blocklist.tsx';
import { Domains } from './domains.tsx';
import { ReviewQueue } from './review-queue.tsx';
import { Users } from './users.tsx';

function OwnerNote({ id }: { id: string }) {
  const owner = useLoad(() => api.get<UserJson>(`/admin/users/${encodeURIComponent(id)}`), [id]).data;
  return (
    <p class="soft">
      Only the links of {owner?.email ?? 'one user'}. <a href="app/admin/links">Show everyone's</a>
    </p>
  );
}

function AllLinks() {
  const { owner } = place.use().query;
  return (
    <>
      {owner && <OwnerNote id={owner} />}
      <LinkList path="/admin/links" empty={<Empty icon="link" title="Nobody has made a link yet" />} />
    </>
  );
}

export const ADMIN_PAGES: Record<string, [name: string, Page: ComponentType]> = {
  'app/admin': ['Review queue', ReviewQueue],
  'app/admin/links': ['All links', AllLinks],
  'app/admin/users': ['Users', Users],
  'app/admin/blocklist': ['Blocklist', Blocklist],
  'app/admin/domains': ['Domains', Domains],
  'app/admin/audit': ['Audit trail', AuditTrail],
};

export function AdminFrame({ path }: { path: string }) {
  const [name, Page] = ADMIN_PAGES[path]!;
  const tabs = Object.fromEntries(Object.entries(ADMIN_PAGES).map(([to, [label]]) => [to, label]));
  useTitle(name);
  return (
    <div class="admin">
      <Tabs label="Admin" tabs={tabs} current={path} />
      <div class="stack">
        <h1>{name}</h1>
        <Page />
      </div>
    </div>
  );
}
