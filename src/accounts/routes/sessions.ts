import { z } from 'zod';
import { isCrossSite } from '../../platform/http/origin.ts';
import { route, type Context, type Route } from '../../platform/http/route.ts';
import { hashPassword, verifyPassword } from '../../platform/password.ts';
import { Problem } from '../../platform/problem.ts';
import type { Settings } from '../../platform/settings.ts';
import { MINUTE } from '../../platform/time.ts';
import type { Quotas } from '../../quotas/quotas.ts';
import { newAccount, withPassword, type Account } from '../account.ts';
import { SESSION_COOKIE, setCookie } from '../cookies.ts';
import { SESSION_MS, type Credentials } from '../credentials.ts';
import { createFirstAdmin } from '../first-admin.ts';
import { createOidc, type Pending } from '../oidc.ts';
import { confirmPassword, presentedToken } from '../presented.ts';
import {
  asCookie,
  emailSchema,
  givenPassword,
  newPassword,
  sessionSchema,
  userJson,
  type SessionJson,
} from '../schemas.ts';
import type { Signer } from '../signer.ts';
import type { AccountStore } from '../store.ts';

const OIDC_COOKIE = 'shorthop_oidc';
const OIDC_MS = 10 * MINUTE;

interface Needs {
  settings: Settings;
  quotas: Quotas;
  accounts: AccountStore;
  credentials: Credentials;
  signer: Signer;
}

/** Every way of getting or ending a session. */
export function sessionRoutes({ settings, quotas, accounts, credentials, signer }: Needs): Route[] {
  const oidc = createOidc(accounts, settings);
  const signUpBody = z.strictObject({ email: emailSchema, password: newPassword, cookie: asCookie });

  async function signIn(ctx: Context, account: Account, inCookie?: boolean): Promise<SessionJson> {
    const token = await credentials.startSession(account);
    if (!inCookie) return { token, user: userJson(account) };
    setCookie(ctx, settings, SESSION_COOKIE, token, SESSION_MS);
    return { user: userJson(account) };
  }

  function wantsCookie(ctx: Context, { cookie }: { cookie?: boolean }): boolean | undefined {
    if (cookie && isCrossSite(ctx, settings.baseUrl))
      throw new Problem('ERR_FORBIDDEN', "Another site's page cannot be given a cookie.");
    return cookie;
  }

  return [
    route({
      method: 'POST',
      path: '/account/register',
      summary: 'Register, where that is open',
      access: 'open',
      body: signUpBody,
      status: 201,
      response: sessionSchema,
      async handle({ ctx, body }) {
        if (settings.REGISTRATION !== 'open')
          throw new Problem('ERR_FORBIDDEN', 'Registration is closed. Ask an admin for an account.');
        const inCookie = wantsCookie(ctx, body);
        // Each account brings a quota of its own, so making them is limited like making links.
        const account = await quotas.spend(
          ctx,
          { quota: 'QUOTA_CREATE', subject: `accounts of ${ctx.state.client.id}` },
          async () =>
            accounts.add(
              newAccount({
                email: body.email,
                role: 'user',
                origin: 'self',
                passwordHash: await hashPassword(body.password),
              }),
            ),
        );
        return signIn(ctx, account, inCookie);
      },
    }),
    route({
      method: 'POST',
      path: '/account/setup',
      summary: 'Make the first admin, with the token printed at start',
      access: 'open',
      body: signUpBody.extend({ token: z.string().max(64) }),
      status: 201,
      response: sessionSchema,
      async handle({ ctx, body }) {
        const inCookie = wantsCookie(ctx, body);
        if (!(await accounts.isSetupToken(body.token))) {
          throw new Problem(
            'ERR_FORBIDDEN',
            'This set-up link is wrong or over a day old. Restart the server for a new one.',
          );
        }
        return signIn(ctx, await createFirstAdmin(accounts, body.email, body.password), inCookie);
      },
    }),
    route({
      method: 'POST',
      path: '/account/login',
      summary: 'Sign in',
      access: 'open',
      body: z.strictObject({ email: emailSchema, password: givenPassword, cookie: asCookie }),
      response: sessionSchema,
      async handle({ ctx, body }) {
        const inCookie = wantsCookie(ctx, body);
        const account = await accounts.findByEmail(body.email);
        const isRight = async () =>
          (await verifyPassword(body.password, account?.passwordHash, ctx.state.client.id)) && !account?.disabled;
        if (!(await quotas.guess(ctx, body.email, isRight))) {
          throw new Problem('ERR_UNAUTHORIZED', 'The e-mail address or password is wrong, or the account is disabled.');
        }
        return signIn(ctx, account!, inCookie);
      },
    }),
    route({
      method: 'POST',
      path: '/account/logout',
      summary: 'End this session',
      access: 'account',
      status: 204,
      async handle({ ctx }) {
        const { token, inCookie } = presentedToken(ctx)!;
        if (!(await credentials.endSession(token)))
          throw new Problem('ERR_CONFLICT', 'An API key has no session. Revoke the key instead.');
        if (inCookie) setCookie(ctx, settings, SESSION_COOKIE, '', 0);
      },
    }),
    route({
      method: 'POST',
      path: '/account/password',
      summary: 'Change your password',
      description: 'Ends every session and starts a new one. API keys stay.',
      access: 'account',
      body: z.strictObject({ current_password: givenPassword, new_password: newPassword }),
      response: sessionSchema,
      async handle({ ctx, caller, body }) {
        const account = (await accounts.get(caller.id))!;
        if (!account.passwordHash)
          throw new Problem('ERR_FORBIDDEN', 'This account signs in through the provider and has no password.');
        await confirmPassword(ctx, quotas, account, body.current_password, 'current_password');
        const passwordHash = await hashPassword(body.new_password);
        return signIn(
          ctx,
          await accounts.update(caller.id, (current) => withPassword(current, passwordHash)),
          presentedToken(ctx)!.inCookie,
        );
      },
    }),
    route({
      method: 'GET',
      path: '/account/oidc/start',
      summary: 'Send a browser to the OpenID provider',
      access: 'open',
      status: 302,
      async handle({ ctx }) {
        ctx.state.showsPages = true;
        const { url, pending } = await oidc.start();
        setCookie(ctx, settings, OIDC_COOKIE, await signer.sign('oidc', pending, OIDC_MS), OIDC_MS);
        ctx.set('Location', url);
      },
    }),
    route({
      method: 'GET',
      path: '/account/oidc/callback',
      summary: 'Where the provider sends the browser back',
      access: 'open',
      status: 302,
      async handle({ ctx }) {
        ctx.state.showsPages = true;
        const pending = await signer.verify<Pending>('oidc', ctx.cookies.get(OIDC_COOKIE) ?? '');
        if (!pending)
          throw new Problem(
            'ERR_UNAUTHORIZED',
            'This sign-in was not started in this browser, or took too long. Start again.',
          );
        setCookie(ctx, settings, OIDC_COOKIE, '', 0);
        await signIn(ctx, await oidc.finish(ctx.querystring, pending), true);
        ctx.set('Location', `${settings.baseUrl}/app`);
      },
    }),
  ];
}
