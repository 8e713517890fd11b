import { nanoid } from 'nanoid';
import type { z } from 'zod';
import { createAudit, type Audit } from '../abuse/audit.ts';
import { newAccount, withPassword, type Account } from '../accounts/account.ts';
import { emailSchema, newPassword, userJson } from '../accounts/schemas.ts';
import { createAccountStore, type AccountStore } from '../accounts/store.ts';
import { createLog } from '../platform/log.ts';
import { hashPassword } from '../platform/password.ts';
import { connect } from '../platform/redis/connection.ts';
import { checkFormatVersion } from '../platform/redis/format-version.ts';
import { createRedis } from '../platform/redis/redis.ts';
import { loadSettings } from '../platform/settings.ts';
import { provideRedis } from '../server/redis-source.ts';
import { readSecret } from './secret-input.ts';

const ACTOR = 'command line';

interface PasswordOptions {
  generate?: boolean;
}

function checked(schema: z.ZodType<string>, name: string, given: string): string {
  const { data, error } = schema.safeParse(given);
  if (error) throw new Error(`${name}: ${error.issues[0]!.message}.`);
  return data;
}

const addressOf = (given: string) => checked(emailSchema, 'email', given);

/** Asked for before Redis is opened, so that a prompt left waiting keeps no service from starting. */
async function choosePassword({ generate }: PasswordOptions): Promise<{ hash: string; notice: string }> {
  const given = generate ? '' : await readSecret('New password (empty to generate one): ');
  const password = given ? checked(newPassword, 'password', given) : nanoid(20);
  if (given && process.stdin.isTTY && (await readSecret('Again: ')) !== given) {
    throw new Error('The two passwords differ. Nothing was changed.');
  }
  return { hash: await hashPassword(password), notice: given ? '' : `\nPassword: ${password}` };
}

async function withAccounts(work: (accounts: AccountStore, audit: Audit) => Promise<void>): Promise<void> {
  const given = loadSettings();
  const log = await createLog('silent', false);
  // Run from another folder or as another user, this would otherwise change other data unnoticed.
  if (!given.REDIS_URL) console.error(`Using the data in ${given.DATA_DIR}`);
  const source = await provideRedis(given, log, 'admin');
  const redis = createRedis(await connect(source.settings, log, 'durable'));
  try {
    await checkFormatVersion(redis);
    await work(createAccountStore(redis, redis), createAudit(redis));
  } finally {
    await redis.close();
    await source.stop();
  }
}

function changeUser(email: string, detail: string, change: (account: Account) => Account): Promise<void> {
  return withAccounts(async (accounts, audit) => {
    const found = await accounts.findByEmail(email);
    if (!found) throw new Error(`There is no account for ${email}. See: shorthop admin list-users`);
    await accounts.update(found.id, change);
    await audit.record(ACTOR, 'change-user', email, detail);
    if (found.disabled) console.error(`${email} is disabled, and cannot sign in until an admin enables it.`);
  });
}

export async function createUser(address: string, options: PasswordOptions & { admin?: boolean }): Promise<void> {
  const email = addressOf(address);
  const role = options.admin ? 'admin' : 'user';
  const { hash, notice } = await choosePassword(options);
  await withAccounts(async (accounts, audit) => {
    await accounts.add(newAccount({ email, role, origin: 'admin', passwordHash: hash }));
    await audit.record(ACTOR, 'create-user', email, role);
  });
  console.log(`Made the ${role} ${email}.${notice}`);
}

export async function resetPassword(address: string, options: PasswordOptions): Promise<void> {
  const email = addressOf(address);
  const { hash, notice } = await choosePassword(options);
  await changeUser(email, 'new password', (account) => withPassword(account, hash));
  console.log(`Set the password of ${email}, and ended its sessions.${notice}`);
}

export async function setRole(address: string, role: Account['role']): Promise<void> {
  const email = addressOf(address);
  await changeUser(email, `role: ${role}`, (account) => ({ ...account, role }));
  console.log(`The role of ${email} is now ${role}.`);
}

function rowOf(account: Account): string {
  const { created_at, role, disabled, email } = userJson(account);
  return `${created_at.slice(0, 10)}  ${role.padEnd(5)}  ${disabled ? 'disabled' : 'active  '}  ${email}`;
}

export function listUsers({ json }: { json?: boolean }): Promise<void> {
  return withAccounts(async (accounts) => {
    let after: string | undefined;
    do {
      const page = await accounts.list(1000, after);
      for (const account of page.accounts) console.log(json ? JSON.stringify(userJson(account)) : rowOf(account));
      after = page.cursor ?? undefined;
    } while (after);
  });
}
