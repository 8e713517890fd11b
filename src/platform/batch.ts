interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Grouping<Item> {
  /** Only items of one group are handled together. */
  groupOf?: ((item: Item) => string) | undefined;
  maxSize?: number;
}

/**
 * Turns a function over many items into one over a single item: calls made in one turn of the event loop are handled
 * together. `handle` gives a result for each item in order, or an Error to fail that item alone.
 */
export function batched<Item, Result>(
  handle: (items: Item[]) => Promise<(Result | Error)[]>,
  { groupOf, maxSize = 128 }: Grouping<Item> = {},
): (item: Item) => Promise<Result> {
  let groups = new Map<string, Waiting<Item, Result>[]>();

  async function settle(calls: Waiting<Item, Result>[]) {
    try {
      const results = await handle(calls.map((call) => call.item));
      calls.forEach((call, at) => {
        const result = results[at];
        if (result instanceof Error) call.reject(result);
        else call.resolve(result as Result);
      });
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
  }

  function flush() {
    const due = groups;
    groups = new Map();
    for (const calls of due.values()) for (const chunk of chunks(calls, maxSize)) void settle(chunk);
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (groups.size === 0) setImmediate(flush);
      appendTo(groups, groupOf?.(item) ?? '', { item, resolve, reject });
    });
}

export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  const parts: Item[][] = [];
  for (let at = 0; at < items.length; at += size) parts.push(items.slice(at, at + size));
  return parts;
}
