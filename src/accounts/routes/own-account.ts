import { z } from 'zod';
import type { Sweeps } from '../../abuse/sweeps.ts';
import { creationAllowance } from '../../links/access.ts';
import { route, type Route } from '../../platform/http/route.ts';
import { pageAmong, pageOf, pageQuery } from '../../platform/http/validate.ts';
import { Problem } from '../../platform/problem.ts';
import type { Settings } from '../../platform/settings.ts';
import { isoTime, isoTimeOrNull } from '../../platform/time.ts';
import type { Quotas } from '../../quotas/quotas.ts';
import type { ApiKey } from '../account.ts';
import { SESSION_COOKIE, setCookie } from '../cookies.ts';
import { newApiKey } from '../credentials.ts';
import { confirmPassword } from '../presented.ts';
import { givenPassword, instanceSchema, keySchema, userJson, userSchema, type KeyJson } from '../schemas.ts';
import type { AccountStore } from '../store.ts';

const MAX_KEYS = 50;

interface Needs {
  settings: Settings;
  quotas: Quotas;
  accounts: AccountStore;
  sweeps: Sweeps;
}

const keyJson = ({ id, name, createdAt }: ApiKey, usedAt?: number): KeyJson => ({
  id,
  name,
  created_at: isoTime(createdAt),
  last_used_at: isoTimeOrNull(usedAt),
});

export function ownAccountRoutes({ settings, quotas, accounts, sweeps }: Needs): Route[] {
  return [
    route({
      method: 'GET',
      path: '/instance',
      summary: 'What this instance offers, who you are, and your quota',
      access: 'anyone',
      response: instanceSchema,
      async handle({ ctx, caller }) {
        const [hasAdmin, account, usage] = await Promise.all([
          accounts.hasAdmin(),
          caller.kind === 'account' ? accounts.get(caller.id) : undefined,
          quotas.adjust(undefined, creationAllowance(ctx, caller), 0),
        ]);
        return {
          base_url: settings.baseUrl,
          needs_setup: !hasAdmin,
          registration_open: settings.REGISTRATION === 'open',
          oidc: settings.OIDC_ISSUER !== undefined,
          allow_anonymous: settings.ALLOW_ANONYMOUS,
          default_expiry_hours: settings.DEFAULT_EXPIRY_HOURS,
          max_anonymous_expiry_hours: settings.MAX_ANONYMOUS_EXPIRY_HOURS,
          user: account ? userJson(account) : null,
          create_quota: usage
            ? { limit: usage.limit, remaining: usage.remaining, reset_at: isoTime(usage.resetAt) }
            : null,
        };
      },
    }),
    route({
      method: 'GET',
      path: '/account',
      summary: 'Read your account',
      access: 'account',
      response: userSchema,
      handle: async ({ caller }) => userJson((await accounts.get(caller.id))!),
    }),
    route({
      method: 'DELETE',
      path: '/account',
      summary: 'Delete your account and its links',
      access: 'account',
      body: z.strictObject({ password: givenPassword.default('').describe('Needed if the account has one') }),
      status: 204,
      async handle({ ctx, caller, body }) {
        const account = (await accounts.get(caller.id))!;
        if (account.passwordHash) await confirmPassword(ctx, quotas, account, body.password, 'password');
        await sweeps.around({ owner: caller.id }, () => accounts.remove(caller.id));
        setCookie(ctx, settings, SESSION_COOKIE, '', 0);
      },
    }),
    route({
      method: 'GET',
      path: '/account/keys',
      summary: 'List your API keys',
      access: 'account',
      query: pageQuery,
      response: pageOf(keySchema),
      async handle({ caller, query }) {
        const account = (await accounts.get(caller.id))!;
        const uses = await accounts.keyUses(account);
        return pageAmong(account.keys.map((key, at) => keyJson(key, uses[at])).reverse(), query);
      },
    }),
    route({
      method: 'POST',
      path: '/account/keys',
      summary: 'Make an API key',
      access: 'account',
      body: z.strictObject({ name: z.string().trim().min(1).max(100) }),
      status: 201,
      response: keySchema.extend({ key: z.string().describe('Shown once') }),
      async handle({ caller, body }) {
        const { key, secret } = newApiKey(caller.id, body.name);
        await accounts.update(caller.id, (account) => {
          if (account.keys.length >= MAX_KEYS)
            throw new Problem('ERR_CONFLICT', `An account has at most ${MAX_KEYS} keys. Revoke one first.`);
          return { ...account, keys: [...account.keys.filter(({ id }) => id !== key.id), key] };
        });
        return { ...keyJson(key), key: secret };
      },
    }),
    route({
      method: 'DELETE',
      path: '/account/keys/:id',
      summary: 'Revoke an API key',
      access: 'account',
      status: 204,
      async handle({ caller, params }) {
        await accounts.update(caller.id, (account) => {
          if (!account.keys.some(({ id }) => id === params.id))
            throw new Problem('ERR_NOT_FOUND', 'There is no such key.');
          return { ...account, keys: account.keys.filter(({ id }) => id !== params.id) };
        });
        await accounts.forgetKeyUse(caller.id, params.id!);
      },
    }),
  ];
}
