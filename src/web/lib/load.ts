import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { createStore } from './store.ts';

export interface Loading<Data> {
  /** The last result stays while the next is on its way. */
  data?: Data;
  error?: Error;
  busy: boolean;
  reload: () => void;
}

/** Loads when `inputs` change, and drops the answer to any earlier call. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, inputs: unknown[]): Loading<Data> {
  const [state, setState] = useState<Omit<Loading<Data>, 'reload'>>({ busy: true });
  const [round, setRound] = useState(0);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (result: { data?: Data; error?: Error }) =>
      controller.signal.aborted || setState({ ...result, busy: false });
    setState(({ data }) => ({ data, busy: true }));
    load(controller.signal).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error }),
    );
    return () => controller.abort();
  }, [...inputs, round]);

  return { ...state, reload: () => setRound((last) => last + 1) };
}

const edition = createStore(0);

/** Call after a change, so that whatever is on show loads again: an Undo may come from another page. */
export const markChanged = (): void => edition.set(edition.get() + 1);
export const useEdition = (): number => edition.use();

/** Runs `action` when the viewer comes back to this tab. */
export function useOnReturn(action: () => void): void {
  useEffect(() => {
    const onChange = () => document.hidden || action();
    document.addEventListener('visibilitychange', onChange);
    return () => document.removeEventListener('visibilitychange', onChange);
  }, []);
}
