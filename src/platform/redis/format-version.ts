import { StartError } from '../problem.ts';
import type { Redis } from './redis.ts';

export const FORMAT_VERSION = 1;
const KEY = 'format';

/** Marks an empty database with this release's format, and refuses one written by a later release. */
export async function checkFormatVersion(redis: Redis): Promise<void> {
  const stored = await redis.send<string | null>('GET', KEY);
  if (stored === null) await redis.send('SET', KEY, FORMAT_VERSION, 'NX');
  else if (!(Number(stored) <= FORMAT_VERSION)) {
    throw new StartError(
      `This Redis holds data in format ${stored}, and this release reads up to ${FORMAT_VERSION}. Upgrade Shorthop.`,
    );
  }
}
