import { capitalize, dateFormat } from '../lib/format.ts';

const SPECIAL_NAMES = new Map([
  ['direct', 'Direct or unknown'],
  ['unknown', 'Unknown'],
  ['other', 'Other'],
]);

export const nameLabel = (name: string): string => SPECIAL_NAMES.get(name) ?? name;
export const deviceLabel = (name: string): string => (name === 'tv' ? 'TV' : capitalize(name));

export function countryLabel(code: string): string {
  if (!/^[A-Z]{2}$/.test(code)) return nameLabel(code);
  const flag = code.replace(/./g, (letter) => String.fromCodePoint(0x1f1a5 + letter.charCodeAt(0)));
  return `${flag}\u2002${new Intl.DisplayNames('en', { type: 'region' }).of(code)}`;
}

// The server has already put days in the viewer's zone, so they must not be shifted again.
export const shortDay = dateFormat({ day: 'numeric', month: 'short', timeZone: 'UTC' });
export const longDay = dateFormat({
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  timeZone: 'UTC',
});

export const hourLabel = (hour: number): string => `${String(hour).padStart(2, '0')}:00`;
