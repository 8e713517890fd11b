import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';

const WORDS = 3;

const wordAt = (bytes: string, at: number) =>
  bytes.charCodeAt(at) |
  (bytes.charCodeAt(at + 1) << 8) |
  (bytes.charCodeAt(at + 2) << 16) |
  (bytes.charCodeAt(at + 3) << 24);

/**
 * Remembers which codes a file has used, and for what, so that the first row wins and a dry run finds the same repeats.
 * It keeps 64 bits of the key and 32 of the value: 16 MB for a million links, where a Map takes ten times that.
 */
export function createSeen(capacity: number) {
  const size = Math.ceil(capacity * 1.33) + 1;
  const table = new Int32Array(size * WORDS);

  /** Notes a key that is new. */
  return (key: string, value: string): 'new' | 'same' | 'different' => {
    const bytes = hash('sha1', key, 'binary');
    const [high, low, sum] = [wordAt(bytes, 0) | 1, wordAt(bytes, 4), crc32(value) | 0];
    let at = ((wordAt(bytes, 8) >>> 0) % size) * WORDS;
    for (; table[at] !== 0; at = (at + WORDS) % table.length)
      if (table[at] === high && table[at + 1] === low) return table[at + 2] === sum ? 'same' : 'different';
    table[at] = high;
    table[at + 1] = low;
    table[at + 2] = sum;
    return 'new';
  };
}
