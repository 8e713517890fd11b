import { unescape } from 'node:querystring';
import isFqdnModule from 'validator/lib/isFQDN.js';
import { Problem, type ProblemCode } from '../platform/problem.ts';
import { cachedByText } from '../platform/text.ts';
import { hostOf, isAddress, isPrivateHost, isShortener } from './hosts.ts';
import { isLookAlike } from './look-alike.ts';

const isFqdn = isFqdnModule.default;

export const MAX_URL_LENGTH = 8192;
const MAX_HOST_LENGTH = 253;

// `example.com:8080/x` starts like a scheme, and is a host and port.
const HAS_SCHEME = /^(?:https?:|[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$)))/i;
const CONTROL = /[\p{Cc}\p{Zl}\p{Zp}]/u;
// No top-level name is required, or checked against a list: private installs have their own.
const HOST_NAME = { require_tld: false, allow_underscores: true, allow_numeric_tld: true };

export interface DestinationPolicy {
  allowPrivate: boolean;
  /** Whether this instance serves links on a host, given with its port unless that is the default. */
  isOwnHost(host: string): boolean;
  basePath: string;
}

export function isHostName(host: string): boolean {
  // A hyphen at the edge of a label is against the RFC, but such hosts exist and browsers open them.
  return host.length <= MAX_HOST_LENGTH && isFqdn(host.replaceAll('-', '_'), HOST_NAME);
}

// Most links in a bulk request or a file share a few hosts.
const verdictOn = cachedByText(1000, (host) => ({
  isMalformed: !isAddress(host) && !isHostName(host),
  isPrivate: isPrivateHost(host),
  isShortener: isShortener(host),
  isLookAlike: isLookAlike(host),
}));

export function isShorthop(url: URL, host: string, policy: DestinationPolicy): boolean {
  if (!policy.isOwnHost(url.port ? `${host}:${url.port}` : host)) return false;
  return `${unescape(url.pathname)}/`.startsWith(`${unescape(policy.basePath)}/`);
}

export const parseDestination = (text: string): URL | null =>
  URL.parse(HAS_SCHEME.test(text) ? text : `https://${text}`);

/** Gives the URL as it is stored, or throws a problem about `field`. The URL is never requested or resolved. */
export function checkDestination(typed: string, policy: DestinationPolicy, field = 'url'): string {
  const refusal = (code: ProblemCode, detail: string) => new Problem(code, detail, { field });
  const tooLong = () =>
    refusal('ERR_INVALID_URL', `A destination has at most ${MAX_URL_LENGTH} characters once encoded.`);
  const malformed = () =>
    refusal('ERR_INVALID_URL', 'This is not a web address. Give one such as https://example.com/page.');

  const text = typed.trim();
  if (text.length > MAX_URL_LENGTH) throw tooLong();
  if (CONTROL.test(text))
    throw refusal('ERR_INVALID_URL', 'Remove the line break or other control character from the URL.');

  const url = parseDestination(text);
  if (!url || /^(?:[/\\][^/]|https?:\/\/https?:?\/\/)/i.test(text)) throw malformed();
  if (url.protocol !== 'https:' && url.protocol !== 'http:')
    throw refusal('ERR_INVALID_URL', 'Only http and https URLs can be shortened.');
  if (url.href.length > MAX_URL_LENGTH) throw tooLong();
  if (url.username || url.password)
    throw refusal('ERR_URL_HAS_CREDENTIALS', 'Remove the user name and password from the URL.');

  const host = hostOf(url);
  if (host.length > MAX_HOST_LENGTH) throw malformed();
  const verdict = verdictOn(host);
  if (verdict.isMalformed) throw malformed();
  // A bare word or number parses as a host or an address, and is far more often a slip.
  if (!HAS_SCHEME.test(text) && !/^[^/?#]*[.。[]|^\/\/|^localhost\b/i.test(text)) throw malformed();
  if (isShorthop(url, host, policy))
    throw refusal('ERR_URL_SELF_REF', 'This URL is on this shortener. Give the final destination.');
  if (!policy.allowPrivate && verdict.isPrivate) {
    throw refusal('ERR_URL_PRIVATE_IP', 'This host is private or local. Give a public address.');
  }
  // 3.14 parses as the address 3.0.0.14.
  if (/^\d+(?:\.\d+){1,2}\.?$/.test(text)) throw malformed();
  if (verdict.isShortener)
    throw refusal('ERR_URL_BLOCKED', `${host} is another shortener. Give the final destination.`);
  if (verdict.isLookAlike)
    throw refusal('ERR_URL_HOMOGRAPH', 'This host name has letters that imitate another script. Check its spelling.');
  return url.href;
}
