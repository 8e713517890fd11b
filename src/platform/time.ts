export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const isoTime = (time: number): string => new Date(time).toISOString();
export const isoTimeOrNull = (time: number | undefined): string | null => (time === undefined ? null : isoTime(time));
