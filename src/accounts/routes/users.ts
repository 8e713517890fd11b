import { z } from 'zod';
import type { Audit } from '../../abuse/audit.ts';
import type { Sweeps } from '../../abuse/sweeps.ts';
import { route, type Route } from '../../platform/http/route.ts';
import { pageOf, pageQuery } from '../../platform/http/validate.ts';
import { hashPassword } from '../../platform/password.ts';
import { newAccount, newId, withPassword, type Account } from '../account.ts';
import { emailSchema, newPassword, role, userJson, userSchema } from '../schemas.ts';
import { noSuchUser, type AccountStore } from '../store.ts';

const changeBody = z.strictObject({
  role: role.optional(),
  password: newPassword.optional(),
  disabled: z.boolean().optional(),
  links_blocked: z
    .boolean()
    .optional()
    .describe("Blocks all the user's links, or lifts that block. Blocking also disables; enabling lifts it."),
});

function changed(account: Account, body: z.output<typeof changeBody>, passwordHash?: string): Account {
  const disabled = body.links_blocked || (body.disabled ?? account.disabled);
  return {
    ...(passwordHash ? withPassword(account, passwordHash) : account),
    role: body.role ?? account.role,
    disabled: disabled || undefined,
    linksBlocked: (disabled && (body.links_blocked ?? account.linksBlocked)) || undefined,
    // Sessions from before stay ended when the account is enabled again.
    ...(disabled && { epoch: newId() }),
  };
}

export function userRoutes({
  accounts,
  sweeps,
  audit,
}: {
  accounts: AccountStore;
  sweeps: Sweeps;
  audit: Audit;
}): Route[] {
  async function named(id: string): Promise<Account> {
    const account = await accounts.get(id);
    if (!account) throw noSuchUser();
    return account;
  }

  return [
    route({
      method: 'GET',
      path: '/admin/users',
      summary: 'List users by e-mail address',
      access: 'admin',
      query: pageQuery.extend({
        q: z.string().trim().toLowerCase().max(254).optional().describe('The start of an address'),
      }),
      response: pageOf(userSchema),
      async handle({ query }) {
        const page = await accounts.list(
          query.limit,
          query.cursor && Buffer.from(query.cursor, 'base64url').toString(),
          query.q,
        );
        return {
          items: page.accounts.map(userJson),
          next_cursor: page.cursor && Buffer.from(page.cursor).toString('base64url'),
        };
      },
    }),
    route({
      method: 'POST',
      path: '/admin/users',
      summary: 'Make a user',
      access: 'admin',
      body: z.strictObject({ email: emailSchema, password: newPassword, role: role.default('user') }),
      status: 201,
      response: userSchema,
      async handle({ caller, body }) {
        const passwordHash = await hashPassword(body.password);
        const account = await accounts.add(
          newAccount({ email: body.email, role: body.role, origin: 'admin', passwordHash }),
        );
        await audit.record(caller, 'create-user', account.email, account.role);
        return userJson(account);
      },
    }),
    route({
      method: 'GET',
      path: '/admin/users/:id',
      summary: 'Read a user',
      access: 'admin',
      response: userSchema,
      handle: async ({ params }) => userJson(await named(params.id!)),
    }),
    route({
      method: 'PATCH',
      path: '/admin/users/:id',
      summary: "Change a user's role or password, or disable them",
      access: 'admin',
      body: changeBody,
      response: userSchema,
      async handle({ caller, params, body }) {
        const { id, linksBlocked } = await named(params.id!);
        const passwordHash = body.password && (await hashPassword(body.password));
        const update = () => accounts.update(id, (current) => changed(current, body, passwordHash));
        const account = await (body.links_blocked || linksBlocked ? sweeps.around({ owner: id }, update) : update());
        const detail = Object.entries(body).map(([name, value]) =>
          name === 'password' ? 'new password' : `${name}: ${value}`,
        );
        await audit.record(caller, 'change-user', account.email, detail.join(', '));
        return userJson(account);
      },
    }),
    route({
      method: 'DELETE',
      path: '/admin/users/:id',
      summary: 'Delete a user and their links',
      access: 'admin',
      status: 204,
      async handle({ caller, params }) {
        const { id, email } = await named(params.id!);
        await sweeps.around({ owner: id }, () => accounts.remove(id));
        await audit.record(caller, 'delete-user', email);
      },
    }),
  ];
}
