import { randomInt } from 'node:crypto';
import type { Client } from '../platform/http/client-address.ts';
import type { Rate } from '../platform/settings.ts';
import type { Usage } from './usage.ts';

// A table of 65,536 clients in 2 MB that the garbage collector never walks. A client is in one of four neighbouring rows.
const GROUP_BITS = 14;
const [HIGH, LOW, USED, RESET_AT, ROW] = [0, 1, 2, 3, 4];
const GROUP = 4 * ROW;

/**
 * QUOTA_REDIRECT, counted in this process's memory so that a visit costs Redis nothing for it. In a full group the client
 * with the fewest visits gives way, so a flood of addresses cannot wipe the count of a busy one.
 */
export function createVisitQuota(rate: Rate | null): (client: Client, now: number) => Usage | undefined {
  if (!rate) return () => undefined;
  const { limit, periodMs } = rate;
  const table = new Float64Array(GROUP << GROUP_BITS);
  // Random, so that nobody can aim at another client's group.
  const [a, b] = [randomInt(2 ** 32) | 1, randomInt(2 ** 32) | 1];

  function rowOf({ high, low }: Client, now: number): number {
    const first = ((Math.imul(high, a) + Math.imul(low, b)) >>> (32 - GROUP_BITS)) * GROUP;
    let spare = first;
    for (let row = first; row < first + GROUP; row += ROW) {
      if (table[row + RESET_AT]! <= now) table[row + USED] = 0;
      if (table[row + HIGH] === high && table[row + LOW] === low) return row;
      if (table[row + USED]! < table[spare + USED]!) spare = row;
    }
    table[spare + HIGH] = high;
    table[spare + LOW] = low;
    table[spare + USED] = 0;
    return spare;
  }

  return (client, now) => {
    if (client.isLocalPeer) return undefined;
    const row = rowOf(client, now);
    if (table[row + USED] === 0) table[row + RESET_AT] = now + periodMs;
    const granted = table[row + USED]! < limit ? 1 : 0;
    table[row + USED]! += granted;
    return { granted, limit, remaining: limit - table[row + USED]!, resetAt: table[row + RESET_AT]! };
  };
}
