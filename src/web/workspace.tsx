import type { ComponentType } from 'preact';
import { AccountPage } from './account/account-page.tsx';
import { RegisterPage, SetupPage, SignInPage } from './account/entry-pages.tsx';
import { ADMIN_PAGES, AdminFrame } from './admin/admin-frame.tsx';
import { place } from './lib/router.ts';
import { useInstance } from './lib/session.ts';
import { LinksPage } from './links/links-page.tsx';
import { TransferPage } from './transfer/transfer-page.tsx';
import { DeadEnd } from './ui/page.tsx';

const ENTRY_PAGES: Record<string, ComponentType> = { 'app/setup': SetupPage, 'app/register': RegisterPage };
const PAGES: Record<string, ComponentType> = {
  app: LinksPage,
  'app/transfer': TransferPage,
  'app/account': AccountPage,
};

/** Everything under /app but stats. A page that needs an account shows the sign-in form in its place. */
export function Workspace() {
  const { path } = place.use();
  const { user } = useInstance();
  const Entry = ENTRY_PAGES[path];
  const Page = Entry ? LinksPage : PAGES[path];

  if (!Page && !ADMIN_PAGES[path]) return <DeadEnd title="Page not found">There is nothing at this address.</DeadEnd>;
  if (!user) return Entry ? <Entry /> : <SignInPage />;
  if (Page) return <Page />;
  if (user.role !== 'admin') return <DeadEnd title="Admins only">Your account cannot open this page.</DeadEnd>;
  return <AdminFrame path={path} />;
}
