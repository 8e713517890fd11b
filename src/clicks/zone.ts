import { LRUCache } from 'lru-cache';
import { Problem } from '../platform/problem.ts';
import { DAY, MINUTE } from '../platform/time.ts';
import { QUARTER } from './tally.ts';

const formats = new LRUCache<string, Intl.DateTimeFormat>({ max: 50 });

function formatFor(timeZone: string): Intl.DateTimeFormat {
  try {
    const format =
      formats.get(timeZone) ??
      new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
    formats.set(timeZone, format);
    return format;
  } catch {
    throw new Problem('ERR_INVALID_QUERY', 'tz: give an IANA time zone such as Europe/Berlin.', { field: 'tz' });
  }
}

/** Gives a function from a time to what clocks in the zone show then, as milliseconds since their 1970. */
export function wallClockIn(timeZone: string): (time: number) => number {
  const format = formatFor(timeZone);
  const offsets = new Map<number, number>();

  function offsetAt(time: number): number {
    let offset = offsets.get(time);
    if (offset === undefined) {
      const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d\d):(\d\d))?/.exec(format.format(time))!;
      offsets.set(time, (offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE));
    }
    return offset;
  }

  // Asking is slow, so only the two days a year on which the offset changes are asked about in detail.
  return (time) => {
    const midnight = time - (time % DAY);
    const offset = offsetAt(midnight);
    return time + (offset === offsetAt(midnight + DAY) ? offset : offsetAt(time - (time % QUARTER)));
  };
}
