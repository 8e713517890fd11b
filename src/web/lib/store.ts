import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that the whole app shares. A component that calls `use` renders again when it changes. */
export function createStore<Value>(value: Value) {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next: Value) {
      value = next;
      for (const listener of listeners) listener();
    },
    use(): Value {
      const [, rerender] = useState({});
      useLayoutEffect(() => {
        const listener = () => rerender({});
        listeners.add(listener);
        return () => void listeners.delete(listener);
      }, []);
      return value;
    },
  };
}
