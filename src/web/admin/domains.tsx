import type { DomainJson } from '../../links/schemas.ts';
import { api, type PageJson } from '../lib/api.ts';
import { useEdition, useLoad } from '../lib/load.ts';
import { useInstance } from '../lib/session.ts';
import { confirmThen, DialogForm, openDialog } from '../ui/dialog.tsx';
import { Input, UrlInput, type Values } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Menu } from '../ui/menu.tsx';
import { Loaded } from '../ui/states.tsx';
import { reportChange } from '../ui/toast.tsx';

const PATH = '/admin/domains';
const pathOf = ({ host }: DomainJson) => `${PATH}/${encodeURIComponent(host)}`;

function openDomain(domain?: DomainJson) {
  async function save(values: Values) {
    const pages = { root_url: values.text('root_url') || null, not_found_url: values.text('not_found_url') || null };
    const { host } = await (domain
      ? api.patch<DomainJson>(pathOf(domain), { body: pages })
      : api.post<DomainJson>(PATH, { body: { host: values.text('host').trim(), ...pages } }));
    reportChange(`Saved ${host}.`);
  }
  openDialog(
    domain ? `Edit ${domain.host}` : 'New domain',
    <DialogForm action={domain ? 'Save changes' : 'Add domain'} onSubmit={save}>
      {!domain && (
        <Input
          name="host"
          label="Host"
          placeholder="go.example.com"
          hint="Point its DNS at this server."
          required
          autofocus
        />
      )}
      <UrlInput
        name="root_url"
        label="Home page"
        hint="Optional. Where a visit to the bare domain goes."
        defaultValue={domain?.root_url ?? ''}
      />
      <UrlInput
        name="not_found_url"
        label="Not-found page"
        hint="Optional. Where a visit to an unknown link goes."
        defaultValue={domain?.not_found_url ?? ''}
      />
    </DialogForm>,
  );
}

function remove(domain: DomainJson) {
  confirmThen(`Remove ${domain.host}?`, 'Only a domain with no links can be removed.', 'Remove domain', async () => {
    await api.delete(pathOf(domain));
    reportChange(`Removed ${domain.host}.`);
  });
}

const DomainRow = ({ domain }: { domain: DomainJson }) => (
  <li>
    <div class="grow">
      <strong>{domain.host}</strong>
      {domain.root_url && <p class="hint clip">Home page: {domain.root_url}</p>}
      {domain.not_found_url && <p class="hint clip">Not-found page: {domain.not_found_url}</p>}
    </div>
    <Menu
      label={`Actions for ${domain.host}`}
      items={[
        { icon: 'edit', label: 'Edit', run: () => openDomain(domain) },
        { icon: 'trash', label: 'Remove', danger: true, run: () => remove(domain) },
      ]}
    />
  </li>
);

export function Domains() {
  const { base_url } = useInstance();
  const domains = useLoad(() => api.get<PageJson<DomainJson>>(PATH, { query: { limit: '1000' } }), [useEdition()]);
  return (
    <>
      <div class="toolbar">
        <p class="soft grow">Each domain has its own set of aliases.</p>
        <button class="button primary" onClick={() => openDomain()}>
          <Icon name="plus" /> New domain
        </button>
      </div>
      <Loaded from={domains}>
        {({ items }) => (
          <ul class="card rows">
            <li>
              <strong class="grow">{new URL(base_url).host}</strong>
              <span class="badge">Default</span>
            </li>
            {items.map((domain) => (
              <DomainRow key={domain.host} domain={domain} />
            ))}
          </ul>
        )}
      </Loaded>
    </>
  );
}
