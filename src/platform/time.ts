export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

// Formatting a date is slow, and creates, lists and exports format the same few seconds over and over.
const seconds = Array.from({ length: 61 }, () => ({ second: NaN, text: '' }));

export function isoTime(time: number): string {
  const second = Math.floor(time / SECOND);
  const known = seconds[Math.abs(second) % seconds.length]!;
  if (known.second !== second) Object.assign(known, { second, text: new Date(time).toISOString().slice(0, -4) });
  return `${known.text}${`${Math.floor(time) - second * SECOND}`.padStart(3, '0')}Z`;
}

export const isoTimeOrNull = (time: number | undefined): string | null => (time === undefined ? null : isoTime(time));
