import { api, apiUrl } from '../lib/api.ts';
import { navigate } from '../lib/router.ts';
import { loadInstance, useInstance } from '../lib/session.ts';
import { Form, Submit, type Values } from '../ui/form.tsx';
import { DeadEnd, Panel } from '../ui/page.tsx';
import { Notice } from '../ui/states.tsx';
import { EmailField, NewPasswordField, PasswordField } from './fields.tsx';

async function enter(route: 'login' | 'register' | 'setup', values: Values, token?: string) {
  const body = { email: values.text('email'), password: values.text('password'), token, cookie: true };
  await api.post(`/account/${route}`, { body });
  const { user, base_url } = await loadInstance();
  if (!user) throw new Error(`This browser did not keep the session. Allow cookies, and sign in at ${base_url}/app.`);
  if (route !== 'login') navigate('app');
}

const SETUP_HELP = 'Open the set-up link that the server printed when it started.';

export function SignInPage() {
  const { oidc, registration_open, needs_setup, base_url } = useInstance();
  return (
    <Panel title="Sign in">
      {needs_setup && <Notice tone="warn">There is no admin yet. {SETUP_HELP}</Notice>}
      {oidc && (
        <>
          {/* The provider returns to BASE_URL, so the sign-in must start there too. */}
          <a class="button" href={`${base_url}/${apiUrl('/account/oidc/start')}`}>
            Continue with single sign-on
          </a>
          <p class="or hint">or</p>
        </>
      )}
      <Form onSubmit={(values) => enter('login', values)}>
        <EmailField />
        <PasswordField />
        <Submit>Sign in</Submit>
      </Form>
      <p class="hint">
        {registration_open ? (
          <>
            New here? <a href="app/register">Create an account</a>
          </>
        ) : (
          'An admin can give you an account or a new password.'
        )}
      </p>
    </Panel>
  );
}

export function RegisterPage() {
  if (!useInstance().registration_open)
    return <DeadEnd title="Registration is closed">Ask an admin for an account.</DeadEnd>;
  return (
    <Panel title="Create an account">
      <Form onSubmit={(values) => enter('register', values)}>
        <EmailField />
        <NewPasswordField />
        <Submit>Create account</Submit>
      </Form>
      <p class="hint">
        Have one already? <a href="app">Sign in</a>
      </p>
    </Panel>
  );
}

export function SetupPage() {
  const token = location.hash.slice(1);
  if (!useInstance().needs_setup) return <SignInPage />;
  if (!token) return <DeadEnd title="This set-up link is incomplete">{SETUP_HELP}</DeadEnd>;
  return (
    <Panel title="Welcome to Shorthop">
      <p class="soft">Make the first admin account. You can add more people later.</p>
      <Form onSubmit={(values) => enter('setup', values, token)}>
        <EmailField />
        <NewPasswordField />
        <Submit>Create admin</Submit>
      </Form>
    </Panel>
  );
}
