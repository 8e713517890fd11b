import type { KeyJson } from '../../accounts/schemas.ts';
import { api, type PageJson } from '../lib/api.ts';
import { formatDate } from '../lib/format.ts';
import { markChanged, useEdition, useLoad } from '../lib/load.ts';
import { CopyButton } from '../ui/copy.tsx';
import { confirmThen, openDialog } from '../ui/dialog.tsx';
import { Form, Input, Submit, type Values } from '../ui/form.tsx';
import { Ago } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';

async function createKey(values: Values) {
  const { key } = await api.post<{ key: string }>('/account/keys', { body: { name: values.text('name') } });
  markChanged();
  openDialog(
    'Your new API key',
    <div class="stack">
      <Notice tone="warn">Copy it now. It is not shown again.</Notice>
      <code class="secret">{key}</code>
      <CopyButton prominent text={key} label="Copy key" />
    </div>,
  );
}

function revoke({ id, name }: KeyJson) {
  confirmThen(`Revoke ${name}?`, 'Whatever uses this key stops working at once.', 'Revoke key', () =>
    api.delete(`/account/keys/${id}`).then(markChanged),
  );
}

const KeyRow = ({ apiKey }: { apiKey: KeyJson }) => (
  <li>
    <div class="grow">
      <strong>{apiKey.name}</strong>
      <p class="hint">
        Made {formatDate(apiKey.created_at)} ·{' '}
        {apiKey.last_used_at ? (
          <>
            used <Ago time={apiKey.last_used_at} />
          </>
        ) : (
          'never used'
        )}
      </p>
    </div>
    <button class="button small bad" aria-label={`Revoke ${apiKey.name}`} onClick={() => revoke(apiKey)}>
      Revoke
    </button>
  </li>
);

export function ApiKeys() {
  const keys = useLoad(() => api.get<PageJson<KeyJson>>('/account/keys'), [useEdition()]);
  return (
    <>
      <Form resets onSubmit={createKey}>
        <div class="inline-form">
          <Input name="name" label="Key name" placeholder="Such as Deploy script" required />
          <Submit>Create key</Submit>
        </div>
      </Form>
      <Loaded from={keys}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="hint">You have no keys yet.</p>
          ) : (
            <ul class="card rows">
              {items.map((key) => (
                <KeyRow key={key.id} apiKey={key} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
