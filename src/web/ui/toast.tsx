import { markChanged } from '../lib/load.ts';
import { createStore } from '../lib/store.ts';
import { Icon, IconButton } from './icon.tsx';

interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
}

const toasts = createStore<(Toast & { id: number })[]>([]);
let lastId = 0;

const dismiss = (id: number) => toasts.set(toasts.get().filter((shown) => shown.id !== id));

export function toast(text: string, more: Omit<Toast, 'text'> = {}): void {
  const id = ++lastId;
  toasts.set([...toasts.get().slice(-2), { id, text, ...more }]);
  setTimeout(() => dismiss(id), more.undo || more.failed ? 15_000 : 4000);
}

/** Says what was done, and has whatever is on show loaded again. */
export function reportChange(text: string): void {
  markChanged();
  toast(text);
}

/** For an action with no form to show its error in. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: Error) => toast(error.message, { failed: true }));
}

/** The button that was pressed is about to go with its row, and by keyboard Undo is far from it. */
function takeFocus(undo: HTMLElement | null) {
  if (document.activeElement?.matches('button:focus-visible')) undo?.focus({ preventScroll: true });
}

export const Toasts = () => (
  <div class="toasts" role="status">
    {toasts.use().map(({ id, text, failed, undo }) => (
      <div key={id} class={failed ? 'toast failed' : 'toast'}>
        <Icon name={failed ? 'alert' : 'check'} />
        <span>{text}</span>
        {undo && (
          <button
            ref={takeFocus}
            class="button small"
            onClick={() => {
              dismiss(id);
              attempt(undo);
            }}
          >
            Undo
          </button>
        )}
        <IconButton icon="close" label="Dismiss" onClick={() => dismiss(id)} />
      </div>
    ))}
  </div>
);
