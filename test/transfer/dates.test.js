import test from 'ava';
import { dateReader } from '../../dist/transfer/read/dates.js';
import { countOf } from '../../dist/transfer/read/values.js';

const read = (text, order, zone) => {
  const time = dateReader(order, zone, () => {})(text);
  return Number.isNaN(time) ? 'unreadable' : new Date(time).toISOString();
};

test('one instant, as programs and people write it', (t) => {
  for (const text of [
    '2024-03-07T15:30:00Z',
    '2024-03-07T15:30:00.000000+00:00',
    '2024-03-07T21:00:00+0530',
    '2024-03-07 10:30:00-05',
    '2024-03-07 15:30:00 +0000 UTC',
    '2024/3/7 15:30',
    '07.03.2024 15:30',
    '7 March 2024 15:30',
    '07-Mar-24 15:30',
    'March 7th, 2024 at 3:30\u202fPM',
    'Thu, 07 Mar 2024 15:30:00 GMT',
    '202403071530',
    '20240307153000',
    '20240307T153000Z',
    '1709825400',
    '1709825400000',
    '45358.6458333333',
  ])
    t.is(read(text), '2024-03-07T15:30:00.000Z', text);
  t.is(read('3/7/24 12:05 AM', 'mdy'), '2024-03-07T00:05:00.000Z');
  t.is(read('3/7/24 12:05 PM', 'dmy'), '2024-07-03T12:05:00.000Z');
});

test('a date that does not exist is not rolled over', (t) => {
  for (const text of ['2023-02-29', '2024-13-01', '2024-03-00', '2024-03-07 24:10', '7 Smarch 2024', '2024', 'soon'])
    t.is(read(text), 'unreadable', text);
});

test('a zone applies only to times that name none, with its summer time', (t) => {
  t.is(read('2024-03-31 01:30', undefined, 'Europe/Berlin'), '2024-03-31T00:30:00.000Z');
  t.is(read('2024-03-31 03:30', undefined, 'Europe/Berlin'), '2024-03-31T01:30:00.000Z');
  t.is(read('2024-03-31T03:30Z', undefined, 'Europe/Berlin'), '2024-03-31T03:30:00.000Z');
});

test('counts may be grouped, but not fractions', (t) => {
  for (const text of ['123456', '123,456', '123.456', '123 456', "123'456", '1,23,456', '123456.0', '123.456,00'])
    t.is(countOf(text, 'count'), 123456, text);
  for (const value of ['1.5', 1.234, '-3', '0.125', '1.2E+05', '12k']) t.throws(() => countOf(value, 'count'));
});

test('a two-digit year is in this century, but for the start of Unix time', (t) => {
  t.is(read('31/12/99', 'dmy'), '2099-12-31T00:00:00.000Z');
  t.is(read('1/1/70', 'dmy'), '1970-01-01T00:00:00.000Z');
});
