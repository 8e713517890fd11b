import type { ComponentType } from 'preact';
import { FrontPage } from './front/front-page.tsx';
import { Header } from './header.tsx';
import { useLoad } from './lib/load.ts';
import { place } from './lib/router.ts';
import { instance, loadInstance } from './lib/session.ts';
import { DialogHost } from './ui/dialog.tsx';
import { Loaded } from './ui/states.tsx';
import { Toasts } from './ui/toast.tsx';

/** A part of the app whose script is fetched when it is first shown. */
function lazy(load: () => Promise<ComponentType>) {
  return () => <Loaded from={{ ...useLoad(load, []), reload: () => location.reload() }}>{(Part) => <Part />}</Loaded>;
}

const Stats = lazy(async () => (await import('./stats/stats-page.tsx')).StatsPage);
const Workspace = lazy(async () => (await import('./workspace.tsx')).Workspace);

function Screen() {
  const { path } = place.use();
  if (path === '') return <FrontPage />;
  return path.startsWith('app/stats/') ? <Stats key={path} /> : <Workspace />;
}

export function App() {
  const start = useLoad(loadInstance, []);
  const userId = instance.use()?.user?.id;
  return (
    <>
      <Header />
      <main tabIndex={-1}>
        <Loaded from={start}>{() => <Screen key={userId} />}</Loaded>
      </main>
      <footer class="site-footer">
        Shorthop · <a href="api/docs">API docs</a>
      </footer>
      <DialogHost />
      <Toasts />
    </>
  );
}
