import { hashPassword } from '../platform/password.ts';
import { isProblem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { newAccount, reclaimed, withPassword, type Account } from './account.ts';
import type { AccountStore } from './store.ts';

/** Refused with ERR_CONFLICT once there is an admin. An account that has the address already is promoted. */
export async function createFirstAdmin(store: AccountStore, email: string, password: string): Promise<Account> {
  const passwordHash = await hashPassword(password);
  const existing = await store.findByEmail(email);
  if (!existing) return store.add(newAccount({ email, role: 'admin', origin: 'admin', passwordHash }), true);
  const promote = (account: Account): Account => ({
    ...withPassword(reclaimed(account, 'admin'), passwordHash),
    role: 'admin',
    disabled: undefined,
  });
  return store.update(existing.id, promote, true);
}

/** Makes the first admin from the settings, or else gives a link at which to make one. Nothing where there is an admin. */
export async function ensureAdmin(
  store: AccountStore,
  { ADMIN_EMAIL, ADMIN_PASSWORD, baseUrl }: Settings,
): Promise<string | undefined> {
  if (await store.hasAdmin()) return undefined;
  // In the fragment, which no proxy logs.
  if (!ADMIN_EMAIL || !ADMIN_PASSWORD) return `${baseUrl}/app/setup#${await store.issueSetupToken()}`;
  try {
    await createFirstAdmin(store, ADMIN_EMAIL.toLowerCase(), ADMIN_PASSWORD);
  } catch (error) {
    if (!isProblem(error, 'ERR_CONFLICT')) throw error;
  }
  return undefined;
}
