import { wallClockIn } from '../../clicks/zone.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../platform/time.ts';

export type DateOrder = 'dmy' | 'mdy';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const CLOCK =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-])(\d\d):?(\d\d)?(?: [A-Z]{3,4})?)?$/i;
const COMPACT = /^(\d{8})T?(\d{4}|\d{6})(?=Z|[+-]|$)/;
const YEAR_FIRST = /^(\d{4})([-/.]?)(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/;
const IN_WORDS =
  /^(?:[a-z]+,? )??(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]+)\.?|([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?),?[ -](\d{4}|\d\d)$/i;
/** Spreadsheets count days from the end of 1899. */
const SERIAL_OF_1970 = 25569;

/** What a date such as 03/04/2030 shows about the order of its file: one order, `either`, or nothing. */
export function orderShownBy(text: string): DateOrder | 'either' | undefined {
  const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
  if (!first || Number(first) === Number(second) || Math.min(Number(first), Number(second)) > 12) return undefined;
  if (Number(second) > 12) return separator === '.' ? undefined : 'mdy';
  return Number(first) > 12 ? 'dmy' : separator === '.' ? undefined : 'either';
}

function midnightOf(yearText: string, month: number, day: number): number {
  const short = Number(yearText);
  // No short link is from the 1900s, but Unix time's first day stands for none.
  const century = short === 70 && month === 1 && day === 1 ? 1900 : 2000;
  const year = yearText.length > 2 ? Math.max(short, 100) : short + century;
  const time = Date.UTC(year, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(year, month) ? time : NaN;
}

function dayIn(text: string, order: DateOrder | undefined): number {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst && (yearFirst[2] || text.length === 8))
    return midnightOf(yearFirst[1]!, Number(yearFirst[3]), Number(yearFirst[4]));

  const [whole, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  // 24-03-07 may start with the year.
  if (whole === text && !(separator === '-' && year!.length === 2)) {
    const isDayFirst = order ? order === 'dmy' : separator === '.';
    return midnightOf(year!, Number(isDayFirst ? second : first), Number(isDayFirst ? first : second));
  }

  const words = IN_WORDS.exec(text);
  const name = (words?.[2] ?? words?.[3] ?? '').toLowerCase();
  if (!words || name.length < 3) return NaN;
  return midnightOf(words[5]!, MONTHS.findIndex((month) => month.startsWith(name)) + 1, Number(words[1] ?? words[4]));
}

function timeOfDay([, hours, minutes, seconds = '0', fraction = '0', half]: RegExpExecArray): number {
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return (
    hour * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND + Number(fraction.padEnd(3, '0').slice(0, 3))
  );
}

/**
 * Gives a function that reads a time as people and programs write one, or gives NaN. `Date.parse` would guess at the
 * order, roll 31 February over and use the server's zone. `onZoneless` hears of each time that names no zone.
 */
export function dateReader(order: DateOrder | undefined, zone: string | undefined, onZoneless: () => void) {
  const wallClock = zone && wallClockIn(zone);

  function inZone(shown: number): number {
    if (Number.isNaN(shown)) return NaN;
    onZoneless();
    if (!wallClock || shown < DAY) return shown;
    const guess = shown - (wallClock(shown) - shown);
    return shown - (wallClock(guess) - guess);
  }

  return (given: string): number => {
    if (given.length > 64) return NaN;
    if (/^\d{9,10}(?:\.\d+)?$/.test(given)) return Math.round(Number(given) * SECOND);
    if (/^\d{13}$/.test(given)) return Number(given);
    if (/^[3-6]\d{4}(?:[.,]\d+)?$/.test(given))
      return inZone(Math.round(((Number(given.replace(',', '.')) - SERIAL_OF_1970) * DAY) / SECOND) * SECOND);

    const text = given
      .replace(/\s\s+|[^\S ]/g, ' ')
      .replace(COMPACT, (_, day, clock: string) => `${day} ${clock.match(/../g)!.join(':')}`);
    const clock = CLOCK.exec(text);
    if (!clock) return inZone(dayIn(text, order));
    const shown = dayIn(text.slice(0, clock.index), order) + timeOfDay(clock);
    const [utc, sign, hours, minutes = '0'] = clock.slice(6);
    if (!sign) return utc ? shown : inZone(shown);
    return shown - (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
}
