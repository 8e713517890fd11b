import type { LinkJson } from '../../links/schemas.ts';
import type { ProblemJson } from '../../platform/http/problem-response.ts';
import type { BulkJson } from '../../transfer/schemas.ts';
import { api, ApiError } from '../lib/api.ts';
import { plural } from '../lib/format.ts';
import { markChanged } from '../lib/load.ts';
import { confirmThen, DialogForm, openDialog } from '../ui/dialog.tsx';
import type { Values } from '../ui/form.tsx';
import { attempt, reportChange, toast } from '../ui/toast.tsx';
import { linkPath } from './address.ts';
import { ExpiryField, expiryFrom } from './fields.tsx';
import { TagsField } from './tags-field.tsx';

const nameOf = (links: LinkJson[]) => (links.length === 1 ? links[0]!.custom_short : plural(links.length, 'link'));

/** Gives the links that were changed. Throws if none was, and shows why if only some were. */
async function changeAll(action: string, links: LinkJson[], fields = {}): Promise<LinkJson[]> {
  const names = links.map(({ code, domain }) => ({ code, domain }));
  const { items } = await api.post<BulkJson>(`/bulk/${action}`, {
    body: { links: names, ...fields },
  });
  markChanged();
  const problems = items.filter((item): item is ProblemJson => 'detail' in item);
  if (problems.length === items.length) throw new ApiError(problems[0]!);
  if (problems.length > 0)
    toast(`${plural(problems.length, 'link')} stayed unchanged. ${problems[0]!.detail}`, { failed: true });
  return links.filter((_, at) => !('detail' in items[at]!));
}

/** Undoes a delete and nothing else: an expired link stays expired. */
async function undelete(links: LinkJson[]) {
  toast(`Restored ${nameOf(await changeAll('refresh', links, { keep_expiry: true }))}.`);
}

export const restoreLinks = (links: LinkJson[]): void => attempt(() => undelete(links));

export function deleteLinks(links: LinkJson[]): void {
  attempt(async () => {
    const deleted = await changeAll('delete', links);
    toast(`Deleted ${nameOf(deleted)}.`, { undo: () => undelete(deleted) });
  });
}

export function openRefresh(links: LinkJson[]): void {
  const refresh = async (values: Values) =>
    toast(`Refreshed ${nameOf(await changeAll('refresh', links, expiryFrom(values)))}.`);
  openDialog(
    `Refresh ${nameOf(links)}`,
    <DialogForm action="Refresh" onSubmit={refresh}>
      <p class="soft">
        Replaces the expiry, and so brings back a link that has expired. Its stats stay.
        {links.some((link) => link.clicks_left === 0) &&
          ' A link that is used up needs a higher click limit, under Edit.'}
      </p>
      <div class="pair">
        <ExpiryField mustChoose />
      </div>
    </DialogForm>,
  );
}

export function openTagging(links: LinkJson[]): void {
  async function tag(values: Values) {
    const changes = { add: values.list('add'), remove: values.list('remove') };
    toast(`Changed the tags of ${nameOf(await changeAll('tag', links, changes))}.`);
  }
  openDialog(
    `Tag ${nameOf(links)}`,
    <DialogForm action="Change tags" onSubmit={tag}>
      <TagsField name="add" label="Tags to add" />
      <TagsField name="remove" label="Tags to remove" />
    </DialogForm>,
  );
}

async function moderate(link: LinkJson, action: 'block' | 'unblock', outcome: string) {
  await api.post(`/admin${linkPath(link, `/${action}`)}`);
  reportChange(`${outcome} ${link.custom_short}.`);
}

export function blockLink(link: LinkJson): void {
  const consequence =
    'Visitors get a warning page, and its destination cannot be shortened again until you unblock it.';
  confirmThen(`Block ${link.custom_short}?`, consequence, 'Block link', () => moderate(link, 'block', 'Blocked'));
}

export function clearLink(link: LinkJson): void {
  const [question, action, outcome] = link.blocked_by
    ? ['Unblock', 'Unblock link', 'Unblocked']
    : ['Dismiss the reports on', 'Dismiss', 'Dismissed the reports on'];
  const consequence = 'Neither reports nor the scanner will block it again until its destination changes.';
  confirmThen(`${question} ${link.custom_short}?`, consequence, action, () => moderate(link, 'unblock', outcome));
}
