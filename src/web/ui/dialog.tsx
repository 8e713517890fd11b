import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { place } from '../lib/router.ts';
import { instance } from '../lib/session.ts';
import { createStore } from '../lib/store.ts';
import { Form, Submit, type Values } from './form.tsx';
import { IconButton } from './icon.tsx';

interface Shown {
  id: number;
  title: string;
  content: ComponentChildren;
}

const shown = createStore<Shown | undefined>(undefined);
let lastId = 0;

/** Takes the place of any dialog that is open. */
export const openDialog = (title: string, content: ComponentChildren): void =>
  shown.set({ id: ++lastId, title, content });
export const closeDialog = (): void => shown.set(undefined);

function Dialog({ id, title, content }: Shown) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    // The page is inert until the dialog has gone.
    return () => queueMicrotask(() => shown.get() || opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={() => shown.get()?.id === id && closeDialog()}>
      <h2 id="dialog-title">{title}</h2>
      {content}
      <IconButton icon="close" label="Close" onClick={closeDialog} />
    </dialog>
  );
}

export function DialogHost() {
  const current = shown.use();
  useLayoutEffect(closeDialog, [place.use().path, instance.use()?.user?.id]);
  return current ? <Dialog key={current.id} {...current} /> : null;
}

interface DialogFormProps {
  action: string;
  danger?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
  children: ComponentChildren;
}

/** A dialog's form. The dialog closes once `onSubmit` has succeeded, unless that opened another. */
export function DialogForm({ action, danger, onSubmit, children }: DialogFormProps) {
  async function submit(values: Values) {
    const own = shown.get();
    await onSubmit(values);
    if (shown.get() === own) closeDialog();
  }
  return (
    <Form onSubmit={submit}>
      {children}
      <div class="actions">
        <button type="button" class="button" onClick={closeDialog}>
          Cancel
        </button>
        <Submit danger={danger}>{action}</Submit>
      </div>
    </Form>
  );
}

/** Asks before something that is hard to take back. */
export function confirmThen(question: string, consequence: string, action: string, run: () => Promise<unknown>): void {
  openDialog(
    question,
    <DialogForm action={action} danger onSubmit={run}>
      <p class="soft">{consequence}</p>
    </DialogForm>,
  );
}
