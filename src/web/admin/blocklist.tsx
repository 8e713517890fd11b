import type { BlocklistJson, BlocklistLoadJson } from '../../abuse/schemas.ts';
import { api } from '../lib/api.ts';
import { formatNumber, plural } from '../lib/format.ts';
import { markChanged } from '../lib/load.ts';
import { place } from '../lib/router.ts';
import { confirmThen, DialogForm, openDialog } from '../ui/dialog.tsx';
import { FileDrop, LineProblems } from '../ui/files.tsx';
import { Input, type Values } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Paged, TextFilter, usePages } from '../ui/paged.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { reportChange } from '../ui/toast.tsx';

const PATH = '/admin/blocklist';

export function openBlockDomain(initial = ''): void {
  async function block(values: Values) {
    const domain = values.text('domain').trim();
    await api.post(PATH, { body: { domain } });
    reportChange(`Blocked ${domain.replace(/^https?:\/\/|\/.*/gi, '')}.`);
  }
  openDialog(
    'Block a domain',
    <DialogForm danger action="Block domain" onSubmit={block}>
      <Input
        name="domain"
        label="Domain"
        placeholder="bad.example"
        hint="Blocks every link to it or its subdomains, existing ones too."
        defaultValue={initial}
        required
        autofocus
      />
    </DialogForm>,
  );
}

function openLoadList() {
  let chosen: File | undefined;
  async function load() {
    if (!chosen) throw new Error('Choose a file first.');
    const { added, already_listed, failed, problems } = await api.post<BlocklistLoadJson>(PATH, { body: chosen });
    markChanged();
    openDialog(
      'List loaded',
      <div class="stack">
        <Notice tone={failed > 0 ? 'warn' : 'good'}>
          Added {plural(added, 'domain')}. Listed already: {formatNumber(already_listed)}. Not understood:{' '}
          {plural(failed, 'line')}.
        </Notice>
        <LineProblems problems={problems} />
      </div>,
    );
  }
  openDialog(
    'Load a list',
    <DialogForm danger action="Block these domains" onSubmit={load}>
      <FileDrop about="One domain on each line, or a hosts file" onFile={(file) => (chosen = file)} />
    </DialogForm>,
  );
}

function unblock(domain: string) {
  confirmThen(`Unblock ${domain}?`, 'The links that it stopped work again.', 'Unblock domain', async () => {
    await api.delete(`${PATH}/${encodeURIComponent(domain)}`);
    reportChange(`Unblocked ${domain}.`);
  });
}

export function Blocklist() {
  const { q } = place.use().query;
  const pages = usePages<BlocklistJson>(PATH, { q });
  const empty = q ? (
    <Empty icon="search" title="No blocked domain starts like that" />
  ) : (
    <Empty icon="block" title="No domain is blocked">
      <p>Nobody can shorten a link to a domain on this list.</p>
    </Empty>
  );
  return (
    <>
      <div class="toolbar">
        <TextFilter name="q" label="Domain starts with" />
        <button class="button" onClick={openLoadList}>
          <Icon name="upload" /> Load a list
        </button>
        <button class="button primary" onClick={() => openBlockDomain()}>
          <Icon name="plus" /> Block a domain
        </button>
      </div>
      <Paged pages={pages} empty={empty}>
        {(items) => (
          <div class="card">
            <p class="list-head">
              {plural(pages.data!.total, 'domain')} blocked.
              {pages.data!.sweeping && ' Existing links are still being checked.'}
            </p>
            <ul class="rows">
              {items.map(({ domain }) => (
                <li key={domain}>
                  <span class="grow">{domain}</span>
                  <button class="button small" aria-label={`Unblock ${domain}`} onClick={() => unblock(domain)}>
                    Unblock
                  </button>
                </li>
              ))}
            </ul>
          </div>
        )}
      </Paged>
    </>
  );
}
