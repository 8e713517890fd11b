export const HASH_SLOTS = 16_384;

// CRC-16/XMODEM of each byte.
const CRC = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0);
  return crc;
});

/** Where Redis Cluster keeps a key: by the text in its first braces, or if there is none, by all of it. */
export function hashSlotOf(key: string): number {
  const start = key.indexOf('{') + 1;
  const end = start > 0 ? key.indexOf('}', start) : 0;
  let crc = 0;
  for (const byte of Buffer.from(end > start ? key.slice(start, end) : key)) {
    crc = ((crc << 8) & 0xffff) ^ CRC[(crc >> 8) ^ byte]!;
  }
  return crc % HASH_SLOTS;
}
