import type { ComponentChildren } from 'preact';
import type { EditBody, LinkJson } from '../../links/schemas.ts';
import { api } from '../lib/api.ts';
import { fromLocalInput, toLocalInput } from '../lib/format.ts';
import { navigate, place } from '../lib/router.ts';
import { DialogForm, openDialog } from '../ui/dialog.tsx';
import { Checkbox, Input, Select, UrlInput, type Choices, type Values } from '../ui/form.tsx';
import { reportChange } from '../ui/toast.tsx';
import { linkPath } from './address.ts';
import { createLink } from './create.ts';
import { useDomainChoices } from './domain-choices.ts';
import { AliasField, ExpiryField, expiryFrom, TimeInput } from './fields.tsx';
import { RulesEditor, rulesFrom } from './rules-editor.tsx';
import { TagsField } from './tags-field.tsx';

const REDIRECTS: Choices = [
  ['302', '302 Found (recommended)'],
  ['307', '307 Temporary Redirect'],
  ['301', '301 Moved Permanently'],
  ['308', '308 Permanent Redirect'],
];

const bodyFrom = (values: Values) =>
  ({
    url: values.text('url'),
    title: values.text('title') || null,
    tags: values.list('tags'),
    ...expiryFrom(values),
    start_at: fromLocalInput(values.text('start_at')),
    max_clicks: values.text('max_clicks') ? Number(values.text('max_clicks')) : null,
    password: values.has('no_password') ? null : values.text('password') || undefined,
    expired_url: values.text('expired_url').trim() || null,
    redirect_status: Number(values.text('redirect_status')) as EditBody['redirect_status'],
    forward_query: values.has('forward_query'),
    public_stats: values.has('public_stats'),
    rules: rulesFrom(values),
  }) satisfies EditBody;

/** Only what was changed, so that an untouched time keeps its seconds, and may lie in the past. */
function changesTo(link: LinkJson, body: EditBody): EditBody {
  const asShown = (time: string | null) => time && fromLocalInput(toLocalInput(time));
  const before: Record<string, unknown> = {
    ...link,
    expiry: undefined,
    expire_at: asShown(link.expire_at),
    start_at: asShown(link.start_at),
  };
  return Object.fromEntries(
    Object.entries(body).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  );
}

function Group({ title, inUse, children }: { title: string; inUse: unknown; children: ComponentChildren }) {
  return (
    <details>
      <summary>
        {title} {Boolean(inUse) && <span class="badge scheduled">In use</span>}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

function Options({ link }: { link?: LinkJson }) {
  return (
    <div>
      <Group
        title="Access and limits"
        inUse={link?.has_password || link?.max_clicks || link?.start_at || link?.expired_url}
      >
        <div class="pair">
          <TimeInput name="start_at" label="Starts" initial={link?.start_at} />
          <Input
            name="max_clicks"
            label="Click limit"
            type="number"
            min={1}
            placeholder="None"
            defaultValue={link?.max_clicks?.toString()}
          />
        </div>
        <Input
          name="password"
          label="Password"
          type="password"
          autocomplete="new-password"
          hint={link?.has_password ? 'Leave empty to keep the current one.' : 'Visitors must type it to continue.'}
        />
        {link?.has_password && <Checkbox name="no_password" label="Remove the password" />}
        <UrlInput
          name="expired_url"
          label="Fallback URL"
          hint="Where visitors go once the link is expired or used up."
          defaultValue={link?.expired_url ?? ''}
        />
      </Group>
      <Group title="Targeting and A/B splits" inUse={link?.rules.length}>
        <RulesEditor initial={link?.rules ?? []} />
      </Group>
      <Group
        title="Redirect and stats"
        inUse={link && (link.redirect_status !== 302 || link.forward_query || link.public_stats)}
      >
        <Select
          name="redirect_status"
          label="Redirect type"
          choices={REDIRECTS}
          initial={`${link?.redirect_status ?? 302}`}
        />
        <Checkbox
          name="forward_query"
          label="Forward the query"
          hint="Adds the short link's ?parameters to the destination."
          initial={link?.forward_query}
        />
        <Checkbox
          name="public_stats"
          label="Public stats"
          hint="Anyone who knows the link can open its stats page."
          initial={link?.public_stats}
        />
        {!link && (
          <Checkbox
            name="reuse"
            label="Reuse"
            hint="Gives your active link to this URL, if you have one, in place of a new one."
          />
        )}
      </Group>
    </div>
  );
}

const AddressFields = () => (
  <div class="pair">
    <Select name="domain" label="Domain" choices={useDomainChoices()} />
    <AliasField />
  </div>
);

const Fields = ({ link }: { link?: LinkJson }) => (
  <>
    <UrlInput name="url" label="Destination" defaultValue={link?.url} required autofocus />
    {!link && <AddressFields />}
    <div class="pair">
      <Input name="title" label="Title" placeholder="Optional, for your own list" defaultValue={link?.title ?? ''} />
      <TagsField name="tags" label="Tags" initial={link?.tags} />
    </div>
    <div class="pair">
      <ExpiryField initial={link?.expire_at} />
    </div>
    <Options link={link} />
  </>
);

export function openNewLink(): void {
  async function create(values: Values) {
    const link = await createLink({
      ...bodyFrom(values),
      custom_short: values.text('custom_short').trim(),
      domain: values.text('domain') || undefined,
      reuse: values.has('reuse'),
    });
    // On the first page, with no filter in the way, the new link is at the top.
    if (location.search || place.get().position.cursors?.length) navigate('app');
    reportChange(`${link.custom_short} is ready.`);
  }
  openDialog(
    'New link',
    <DialogForm action="Create link" onSubmit={create}>
      <Fields />
    </DialogForm>,
  );
}

export function openEditLink(link: LinkJson): void {
  async function save(values: Values) {
    await api.patch(linkPath(link), { body: changesTo(link, bodyFrom(values)) });
    reportChange('Changes saved.');
  }
  openDialog(
    `Edit ${link.custom_short}`,
    <DialogForm action="Save changes" onSubmit={save}>
      <Fields link={link} />
    </DialogForm>,
  );
}
