import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { formatTime, fromNow } from '../lib/format.ts';

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Shorthop`), [title]);
}

/** A page's heading, with its main actions as children. */
export function PageHead({ title, children }: Titled) {
  useTitle(title);
  return (
    <div class="page-head">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

/** A page that is one narrow card. */
export function Panel({ title, children }: Titled) {
  useTitle(title);
  return (
    <div class="card panel stack">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export const DeadEnd = ({ title, children }: Titled) => (
  <Panel title={title}>
    <p class="soft">{children}</p>
    <a class="button" href="./">
      Go to the front page
    </a>
  </Panel>
);

export const Section = ({ title, about, children }: Titled & { about: ComponentChildren }) => (
  <section class="card section">
    <div>
      <h2>{title}</h2>
      <p class="soft">{about}</p>
    </div>
    <div class="stack">{children}</div>
  </section>
);

export const Tabs = ({ label, tabs, current }: { label: string; tabs: Record<string, string>; current: string }) => (
  <nav class="tabs" aria-label={label}>
    {Object.entries(tabs).map(([path, name]) => (
      <a href={path} aria-current={path === current ? 'page' : undefined}>
        {name}
      </a>
    ))}
  </nav>
);

export const Ago = ({ time }: { time: string }) => (
  <time dateTime={time} title={formatTime(time)}>
    {fromNow(time)}
  </time>
);
