import { unescape } from 'node:querystring';
import type { DestinationPolicy } from '../../links/destination.ts';
import { isShortener } from '../../links/hosts.ts';
import { quoted, type Fields, type Product } from './source.ts';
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

/** YOURLS writes `/code/`, people paste whole short URLs, and a code such as `node.js/intro` only looks like one. */
function codeIn(given: string, rowHost: string, product: Product | undefined, policy: DestinationPolicy): Address {
  const literal = { host: '', code: given };
  if (product === 'shorthop') return literal;
  const address = addressIn(given, policy.basePath);
  if (given[0] === '/') return address;
  if (!address.host || product === 'shlink') return literal;
  const host = address.host.toLowerCase();
  if (/^https?:/i.test(given) || host === rowHost.toLowerCase() || isShortener(host) || policy.isOwnHost(host))
    return address;
  if (rowHost || product === 'kutt') return literal;
  throw unreadable(
    `${quoted(given)} could be a code or a short URL. Start a code with "/", or name the column "short_url".`,
  );
}

/** A row's addresses: one, but a Bitly link answers at its custom ones too. */
export function addressesOf(fields: Fields, product: Product | undefined, policy: DestinationPolicy): Address[] {
  const { basePath } = policy;
  const domain = settingOf(fields.domain, 'domain');
  const shortUrl = settingOf(fields.shortUrl, 'short URL');
  const short = addressIn(shortUrl, basePath);
  const given = codeIn(textOf(fields.code, 'code'), domain || short.host, product, policy);
  const isIntact = !NUMBER.test(given.code) || `/${short.code}`.endsWith(`/${given.code}`);
  // Shlink's CSV has the short URL's path for a code, still percent-encoded.
  const isPath = product === 'shlink' && shortUrl.endsWith(`/${given.code}`) && given.code.includes('%');
  const code = short.code && (!given.code || !isIntact || isPath) ? short.code : given.code;
  // In Shorthop's own files no domain means the default one, wherever that is now.
  const host = domain || (product === 'shorthop' ? '' : given.host || short.host);
  if (!fields.otherShortUrls) return [{ host, code }];

  const listed = jsonListOf(fields.otherShortUrls) ?? settingOf(fields.otherShortUrls, 'custom link').split(/[\s,;|]+/);
  if (listed.length > MAX_OTHERS) throw unreadable(`A row has at most ${MAX_OTHERS} custom links.`);
  const others = listed
    .map((other) => addressIn(textOf(other, 'custom link'), basePath))
    .map((other) => ({ host: other.host || host, code: other.code }))
    .filter((other) => other.code && !(other.code === code && other.host === host));
  return code || others.length === 0 ? [{ host, code }, ...others] : others;
}
