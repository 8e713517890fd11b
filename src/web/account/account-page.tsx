import { api } from '../lib/api.ts';
import { loadInstance, useInstance } from '../lib/session.ts';
import { DialogForm, openDialog } from '../ui/dialog.tsx';
import { Form, Submit, type Values } from '../ui/form.tsx';
import { PageHead, Section } from '../ui/page.tsx';
import { toast } from '../ui/toast.tsx';
import { ApiKeys } from './api-keys.tsx';
import { NewPasswordField, PasswordField } from './fields.tsx';

async function changePassword(values: Values) {
  const body = { current_password: values.text('current_password'), new_password: values.text('new_password') };
  await api.post('/account/password', { body });
  toast('Password changed.');
}

function askToDelete(hasPassword: boolean) {
  async function remove(values: Values) {
    await api.delete('/account', { body: { password: values.text('password') } });
    await loadInstance();
    toast('Your account is deleted.');
  }
  openDialog(
    'Delete your account?',
    <DialogForm danger action="Delete account" onSubmit={remove}>
      <p class="soft">All your links stop working. This cannot be undone.</p>
      {hasPassword && <PasswordField />}
    </DialogForm>,
  );
}

export function AccountPage() {
  const user = useInstance().user!;
  const aboutKeys = (
    <>
      For scripts and the command line. A key can do all that you can. See the <a href="api/docs">API docs</a>.
    </>
  );
  return (
    <>
      <PageHead title="Account">
        <span class="soft">{user.email}</span>
      </PageHead>
      <div class="stack">
        <Section title="API keys" about={aboutKeys}>
          <ApiKeys />
        </Section>
        <Section title="Password" about="Changing it signs you out everywhere else. API keys stay.">
          {user.has_password ? (
            <Form resets onSubmit={changePassword}>
              <PasswordField name="current_password" label="Current password" />
              <NewPasswordField name="new_password" label="New password" />
              <div class="actions">
                <Submit>Change password</Submit>
              </div>
            </Form>
          ) : (
            <p class="soft">You use single sign-on, so there is no password here.</p>
          )}
        </Section>
        <Section title="Delete account" about="Removes your account, your keys and all your links.">
          <div class="actions">
            <button class="button bad" onClick={() => askToDelete(user.has_password)}>
              Delete account…
            </button>
          </div>
        </Section>
      </div>
    </>
  );
}
