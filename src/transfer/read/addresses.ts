import { unescape } from 'node:querystring';
import type { Fields, Product } from './source.ts';
import { unreadable } from './text.ts';
import { jsonListOf, settingOf, textOf } from './values.ts';

/** Where a link answered before. Without a code it gets a generated one. */
export interface Address {
  host: string;
  code: string;
}

const MAX_OTHERS = 100;
const SHORT_URL = /^(?:https?:\/\/([^/]+)|([^/\s]+\.\p{L}[^/\s.]+|[^/\s]+:\d+)(?=\/))?\/?(.*?)\/?$/isu;
/** What a spreadsheet leaves of a code such as 007 or 12e45. */
const NUMBER = /^[\d.,]+(?:E[+-]\d+)?$/i;

function addressIn(shortUrl: string, basePath: string): Address {
  const [, withScheme, bare, path] = SHORT_URL.exec(shortUrl)!;
  const host = withScheme ?? bare ?? '';
  const code = host && basePath && `/${path}`.startsWith(`${basePath}/`) ? path!.slice(basePath.length) : path!;
  return { host, code: code.includes('%') ? unescape(code) : code };
}

function codeIn(given: string, product: Product | undefined, basePath: string): Address {
  if (product === 'shorthop') return { host: '', code: given };
  const address = addressIn(given, basePath);
  // YOURLS writes `/code/`, and people paste whole short URLs.
  return given[0] === '/' || (address.host && product !== 'shlink') ? address : { host: '', code: given };
}

/** A row's addresses: one, but a Bitly link answers at its custom ones too. */
export function addressesOf(fields: Fields, product: Product | undefined, basePath: string): Address[] {
  const shortUrl = settingOf(fields.shortUrl, 'short URL');
  const short = addressIn(shortUrl, basePath);
  const given = codeIn(textOf(fields.code, 'code'), product, basePath);
  const isIntact = !NUMBER.test(given.code) || `/${short.code}`.endsWith(`/${given.code}`);
  // Shlink's CSV has the short URL's path for a code, still percent-encoded.
  const isPath = product === 'shlink' && shortUrl.endsWith(`/${given.code}`) && given.code.includes('%');
  const code = short.code && (!given.code || !isIntact || isPath) ? short.code : given.code;
  // In Shorthop's own files no domain means the default one, wherever that is now.
  const host = settingOf(fields.domain, 'domain') || (product === 'shorthop' ? '' : given.host || short.host);
  if (!fields.otherShortUrls) return [{ host, code }];

  const listed = jsonListOf(fields.otherShortUrls) ?? settingOf(fields.otherShortUrls, 'custom link').split(/[\s,;|]+/);
  if (listed.length > MAX_OTHERS) throw unreadable(`A row has at most ${MAX_OTHERS} custom links.`);
  const others = listed
    .map((other) => addressIn(textOf(other, 'custom link'), basePath))
    .map((other) => ({ host: other.host || host, code: other.code }))
    .filter((other) => other.code && !(other.code === code && other.host === host));
  return code || others.length === 0 ? [{ host, code }, ...others] : others;
}
