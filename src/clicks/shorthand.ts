import { cachedByText } from '../platform/text.ts';

// User agents are most of a click's bytes in the streams and in stats, and nearly all boilerplate. Each phrase is stored
// as "~" and a letter for its place here, so this list can only grow at its end.
const PHRASES = [
  '~',
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64',
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10',
  'Mozilla/5.0 (Linux; Android ',
  'Mozilla/5.0 (iPhone; CPU iPhone OS ',
  'Mozilla/5.0 (X11; Linux x86_64',
  'Mozilla/5.0 (',
  ') AppleWebKit/537.36 (KHTML, like Gecko) Chrome/',
  ') AppleWebKit/537.36 (KHTML, like Gecko) ',
  ' like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) ',
  ') AppleWebKit/605.1.15 (KHTML, like Gecko) ',
  '.0.0.0 Mobile Safari/537.36',
  '.0.0.0 Safari/537.36',
  ' Mobile Safari/537.36',
  ' Mobile/15E148 Safari/604.1',
  ' Safari/605.1.15',
  '.0) Gecko/20100101 Firefox/',
  'Version/',
];

const FIRST_LETTER = 'a'.charCodeAt(0);
const ANY_PHRASE = new RegExp(PHRASES.map((phrase) => phrase.replace(/[.()]/g, '\\$&')).join('|'), 'g');

export const abbreviate = cachedByText(2000, (userAgent) =>
  userAgent.replace(ANY_PHRASE, (phrase) => `~${String.fromCharCode(FIRST_LETTER + PHRASES.indexOf(phrase))}`),
);

export const spellOut = (shorthand: string): string =>
  shorthand.replace(/~./g, (pair) => PHRASES[pair.charCodeAt(1) - FIRST_LETTER] ?? pair);
