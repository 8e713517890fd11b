/** A copy of a slice for a cache to keep. The slice itself would hold its whole parent string in memory. */
export const detached = (slice: string): string => Buffer.from(slice).toString();
