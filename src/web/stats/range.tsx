import { DAY, localToday } from '../lib/format.ts';
import { changeQuery, place } from '../lib/router.ts';
import { optionsOf, type Choices } from '../ui/form.tsx';

export const TIME_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const RANGES: Choices = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last 12 months'],
];

export interface Range {
  choice: string;
  from: string;
  to: string;
}

/** The days that the address asks for: `from` and `to`, or else the last `days` on the viewer's calendar. */
export function useRange(): Range {
  const { days, from, to } = place.use().query;
  if (from && to) return from <= to ? { choice: 'custom', from, to } : { choice: 'custom', from: to, to: from };
  const choice = RANGES.find(([value]) => value === days)?.[0] ?? '30';
  const today = localToday();
  const first = new Date(Date.parse(today) - (Number(choice) - 1) * DAY);
  return { choice, from: first.toISOString().slice(0, 10), to: today };
}

export function RangePicker({ choice, from, to }: Range) {
  const choose = (days: string) => changeQuery(days === 'custom' ? { days: '', from, to } : { days, from: '', to: '' });
  const day = (name: string, label: string, value: string) => (
    <input
      type="date"
      aria-label={label}
      defaultValue={value}
      min="1971-01-01"
      max="9999-12-31"
      required
      onChange={({ currentTarget: input }) => input.validity.valid && changeQuery({ [name]: input.value })}
    />
  );
  return (
    <>
      <select aria-label="Range" value={choice} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {optionsOf([...RANGES, ['custom', 'Custom range']])}
      </select>
      {choice === 'custom' && (
        <>
          {day('from', 'First day', from)}
          {day('to', 'Last day', to)}
        </>
      )}
    </>
  );
}
