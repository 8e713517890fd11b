/** Starts on the next item before it gives one's result, so that Redis and this process work at the same time. */
export async function* mappedAhead<Item, Result>(items: AsyncIterable<Item>, work: (item: Item) => Promise<Result>) {
  let last: Promise<Result> | undefined;
  for await (const item of items) {
    const next = work(item);
    // The reader may stop before it awaits this.
    next.catch(() => {});
    if (last) yield await last;
    last = next;
  }
  if (last) yield await last;
}
