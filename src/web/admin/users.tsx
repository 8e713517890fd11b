import type { UserJson } from '../../accounts/schemas.ts';
import { EmailField, NewPasswordField } from '../account/fields.tsx';
import { api, type PageJson } from '../lib/api.ts';
import { formatDate } from '../lib/format.ts';
import { navigate, place, withQuery } from '../lib/router.ts';
import { changeInstance, instance } from '../lib/session.ts';
import { confirmThen, DialogForm, openDialog } from '../ui/dialog.tsx';
import { Select, type Choices, type Values } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { Paged, TextFilter, usePages } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { attempt, reportChange } from '../ui/toast.tsx';

type Named = Pick<UserJson, 'id' | 'email'>;

const ORIGINS: Record<UserJson['origin'], string> = {
  admin: 'Added',
  oidc: 'Joined by single sign-on',
  self: 'Registered',
};
const ROLES: Choices = [
  ['user', 'User: their own links'],
  ['admin', 'Admin: everything'],
];

async function change({ id, email }: Named, body: object, outcome: string) {
  const user = await api.patch<UserJson>(`/admin/users/${id}`, { body });
  if (id === instance.get()?.user?.id) changeInstance({ user });
  reportChange(`${outcome} ${email}.`);
}

export function banUser(user: Named): void {
  const consequence = 'They can no longer sign in, and every link of theirs is blocked. Enabling them lifts both.';
  confirmThen(`Disable ${user.email}?`, consequence, 'Disable and block links', () =>
    change(user, { links_blocked: true }, 'Disabled and blocked the links of'),
  );
}

function disableUser(user: Named) {
  confirmThen(
    `Disable ${user.email}?`,
    'They can no longer sign in or use their keys. Their links keep working.',
    'Disable',
    () => change(user, { disabled: true }, 'Disabled'),
  );
}

function deleteUser({ id, email }: Named) {
  confirmThen(`Delete ${email}?`, 'All their links stop working. This cannot be undone.', 'Delete user', async () => {
    await api.delete(`/admin/users/${id}`);
    reportChange(`Deleted ${email}.`);
  });
}

function openEditUser(user: UserJson) {
  const save = (values: Values) =>
    change(user, { role: values.text('role'), password: values.text('password') || undefined }, 'Changed');
  openDialog(
    `Edit ${user.email}`,
    <DialogForm action="Save changes" onSubmit={save}>
      <Select name="role" label="Role" choices={ROLES} initial={user.role} />
      <NewPasswordField label="New password (optional)" required={false} />
    </DialogForm>,
  );
}

function openNewUser() {
  async function add(values: Values) {
    const body = { email: values.text('email'), password: values.text('password'), role: values.text('role') };
    reportChange(`Added ${(await api.post<UserJson>('/admin/users', { body })).email}.`);
  }
  openDialog(
    'New user',
    <DialogForm action="Add user" onSubmit={add}>
      <EmailField autocomplete="off" />
      <NewPasswordField />
      <Select name="role" label="Role" choices={ROLES} />
    </DialogForm>,
  );
}

const itemsFor = (user: UserJson): (MenuItem | false)[] => [
  { icon: 'edit', label: 'Edit', run: () => openEditUser(user) },
  { icon: 'link', label: 'Show links', run: () => navigate(withQuery('app/admin/links', { owner: user.id })) },
  user.disabled
    ? { icon: 'check', label: 'Enable', run: () => attempt(() => change(user, { disabled: false }, 'Enabled')) }
    : { icon: 'lock', label: 'Disable', run: () => disableUser(user) },
  !user.links_blocked && { icon: 'block', label: 'Disable and block links', run: () => banUser(user) },
  { icon: 'trash', label: 'Delete', danger: true, run: () => deleteUser(user) },
];

const UserRow = ({ user }: { user: UserJson }) => (
  <li>
    <span class="initial" data-initial={user.email[0]} />
    <div class="grow">
      <div class="cluster">
        <strong>{user.email}</strong>
        {user.role === 'admin' && <span class="badge scheduled">Admin</span>}
        {user.disabled && <span class="badge expired">Disabled</span>}
        {user.links_blocked && <span class="badge blocked">Links blocked</span>}
      </div>
      <p class="hint">
        {ORIGINS[user.origin]} on {formatDate(user.created_at)}
      </p>
    </div>
    <Menu label={`Actions for ${user.email}`} items={itemsFor(user)} />
  </li>
);

export function Users() {
  const pages = usePages<PageJson<UserJson>>('/admin/users', { q: place.use().query.q });
  return (
    <>
      <div class="toolbar">
        <TextFilter name="q" label="Address starts with" />
        <button class="button primary" onClick={openNewUser}>
          <Icon name="plus" /> New user
        </button>
      </div>
      <Paged pages={pages} empty={<Empty icon="search" title="No address starts like that" />}>
        {(users) => (
          <ul class="card rows">
            {users.map((user) => (
              <UserRow key={user.id} user={user} />
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}
