export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** English words, in the viewer's own order of day and month where their language is a kind of English. */
const LOCALE = navigator.language.startsWith('en') ? undefined : 'en';

export const formatNumber = (value: number): string => value.toLocaleString(LOCALE);
export const formatCompact = (value: number): string =>
  value < 10_000 ? formatNumber(value) : value.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });
export const plural = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Making a formatter costs far more than using it, so each is made once, when it is first needed. */
export function dateFormat(options: Intl.DateTimeFormatOptions): (time: string) => string {
  let formatter: Intl.DateTimeFormat | undefined;
  return (time) => (formatter ??= new Intl.DateTimeFormat(LOCALE, options)).format(new Date(time));
}

export const formatTime = dateFormat({ dateStyle: 'medium', timeStyle: 'short' });
export const formatDate = dateFormat({ dateStyle: 'medium' });

export function formatSpan(ms: number): string {
  if (ms < MINUTE) return 'under a minute';
  if (ms < 59.5 * MINUTE) return plural(Math.round(ms / MINUTE), 'minute');
  if (ms < 2 * DAY) return plural(Math.round(ms / HOUR), 'hour');
  return ms < 730 * DAY ? plural(Math.round(ms / DAY), 'day') : plural(Math.round(ms / (365 * DAY)), 'year');
}

export function fromNow(time: string): string {
  const ahead = Date.parse(time) - Date.now();
  if (ahead > 0) return `in ${formatSpan(ahead)}`;
  return ahead > -MINUTE ? 'just now' : `${formatSpan(-ahead)} ago`;
}

/** The viewer's wall clock, as a datetime-local input spells it. */
export function toLocalInput(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

export const localToday = (): string => toLocalInput(Date.now()).slice(0, 10);

export const fromLocalInput = (text: string): string | null => (text ? new Date(text).toISOString() : null);
