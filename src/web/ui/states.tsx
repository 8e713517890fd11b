import type { ComponentChildren } from 'preact';
import type { Loading } from '../lib/load.ts';
import { Icon, type IconName } from './icon.tsx';

export const Notice = ({ tone, children }: { tone: 'bad' | 'warn' | 'good'; children: ComponentChildren }) => (
  <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
    <Icon name={tone === 'good' ? 'check' : 'alert'} />
    <div>{children}</div>
  </div>
);

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={icon} />
    <strong>{title}</strong>
    {children}
  </div>
);

/** Shows data once it is there, a placeholder until then, and a way to try again if it fails. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children: (data: Data) => ComponentChildren }) {
  if (from.error) {
    return (
      <div role="alert">
        <Empty icon="alert" title="This could not be loaded">
          <p>{from.error.message}</p>
          <button class="button" onClick={from.reload}>
            Try again
          </button>
        </Empty>
      </div>
    );
  }
  if (from.data !== undefined) return <>{children(from.data)}</>;
  return (
    <div class="skeleton" role="progressbar" aria-label="Loading">
      <div />
      <div />
      <div />
    </div>
  );
}
