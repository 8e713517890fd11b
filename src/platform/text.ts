/** A copy of a slice for a cache to keep. The slice itself would hold its whole parent string in memory. */
export const detached = (slice: string): string => Buffer.from(slice).toString();

/** Remembers results for up to `max` texts, then starts over, which costs a hit less than any order of eviction. */
export function cachedByText<Value>(max: number, compute: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    let value = values.get(text);
    if (value === undefined) {
      if (values.size >= max) values.clear();
      const kept = detached(text);
      values.set(kept, (value = compute(kept)));
    }
    return value;
  };
}
