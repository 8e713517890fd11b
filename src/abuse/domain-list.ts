import { isIP } from 'node:net';
import { isHostName } from '../links/destination.ts';
import { hostOf, isAddress } from '../links/hosts.ts';

// What a hosts file says of its own machine.
const BOILERPLATE =
  /^(?:localhost(?:\.localdomain)?|local|broadcasthost|ip6-[a-z]+|0\.0\.0\.0|domains?|hosts?|hostname)$/i;
const COMMENT = /^[!;[](?![\da-f:]+\]$)|^\/\/|(?:^|\s)#/i;

/** A domain as the blocklist holds it, from a name, a wildcard, a URL or an ad-block rule. */
export function toDomain(typed: string): string | undefined {
  const bare = typed
    .trim()
    .replace(/^"|"$/g, '')
    .replace(/^(?:\|\||\*\.|\.)|\^$/g, '');
  const url = URL.parse(/^https?:\/\//i.test(bare) ? bare : `http://${isIP(bare) === 6 ? `[${bare}]` : bare}`);
  if (!url || url.username) return undefined;
  const host = hostOf(url);
  if (isAddress(host)) return /[.:]/.test(bare) ? host : undefined;
  // A bare word is more likely a heading than a whole top-level domain, which is written `*.zip`.
  return isHostName(host) && (host.includes('.') || /^\*?\./.test(typed.trim())) ? host : undefined;
}

/** The domains on one line of a plain or hosts-style list, or undefined if the line is neither. */
export function domainsOnLine(line: string): string[] | undefined {
  const text = line.trim();
  const comment = text.search(COMMENT);
  const words = (comment < 0 ? text : text.slice(0, comment)).split(/[\s,;]+/).filter(Boolean);
  if (words.length > 1 && isIP(words[0]!)) words.shift();
  const domains = words.filter((word) => !BOILERPLATE.test(word.replaceAll('"', ''))).map(toDomain);
  return domains.every((domain) => domain !== undefined) ? domains : undefined;
}
