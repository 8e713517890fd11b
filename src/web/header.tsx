import icon from './icon.svg';
import { place } from './lib/router.ts';
import { instance, signOut } from './lib/session.ts';
import { Menu } from './ui/menu.tsx';
import { Tabs } from './ui/page.tsx';
import { attempt } from './ui/toast.tsx';

const SECTIONS = { app: 'Links', 'app/transfer': 'Import & export', 'app/account': 'Account' };

export function Header() {
  const known = instance.use();
  const section = place.use().path.split('/', 2).join('/');
  const user = known?.user;
  return (
    <header class="site-header">
      <button class="button skip" onClick={() => document.querySelector('main')!.focus()}>
        Skip to content
      </button>
      <div>
        <a class="brand" href="./">
          <img src={icon} alt="" width={26} height={26} />
          Shorthop
        </a>
        {user && (
          <>
            <Tabs
              label="Main"
              current={section === 'app/stats' ? 'app' : section}
              tabs={{ ...SECTIONS, ...(user.role === 'admin' && { 'app/admin': 'Admin' }) }}
            />
            <Menu
              label={`Signed in as ${user.email}`}
              face={<span class="initial" data-initial={user.email[0]} />}
              heading={user.email}
              items={[{ icon: 'leave', label: 'Sign out', run: () => attempt(signOut) }]}
            />
          </>
        )}
        {known && !user && section !== 'app' && (
          <a class="button" href="app">
            Sign in
          </a>
        )}
      </div>
    </header>
  );
}
