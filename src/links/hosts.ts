import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

const words = (text: string) => new Set(text.trim().split(/\s+/));

const PRIVATE_SUFFIXES = words(`
  localhost local localdomain internal intranet private corp home lan home.arpa svc
  localtest.me lvh.me vcap.me localhost.direct`);

// Public DNS services that answer with whatever address is spelt in the name.
const ADDRESS_ECHOES = words('nip.io sslip.io xip.io traefik.me');

// Services where anyone can choose the destination. Brands' own short hosts, such as youtu.be, hide nothing.
const SHORTENERS = words(`
  adf.ly bc.vc bit.do bit.ly bitly.com bitly.ws bl.ink buff.ly clck.ru cutt.ly cutt.us da.gd dub.sh goo.gl goo.su is.gd j.mp
  kutt.it kutt.to lnkd.in ouo.io ow.ly qrco.de rb.gy rebrand.ly s.id short.gy shorte.st shorturl.at shrtco.de soo.gd
  surl.li t.co t.ly t2m.io tiny.cc tiny.one tinyurl.com tny.im u.to urlz.fr v.gd vk.cc x.gd`);
const BRANDS_OWN = words('maps.app.goo.gl photos.app.goo.gl');

/** A URL's host name as checks compare it: the same host with a closing dot gets no other verdict. */
export const hostOf = ({ hostname }: URL): string => (hostname.endsWith('.') ? hostname.slice(0, -1) : hostname);

/** `a.b.c`, `b.c` and `c`. */
export function suffixesOf(host: string): string[] {
  const suffixes = [host];
  for (let dot = host.indexOf('.'); dot >= 0; dot = host.indexOf('.', dot + 1)) suffixes.push(host.slice(dot + 1));
  return suffixes;
}

const isUnder = (names: Set<string>, host: string) => suffixesOf(host).some((suffix) => names.has(suffix));

export const isAddress = (host: string): boolean => host.startsWith('[') || isIP(host) !== 0;

function isPrivateAddress(text: string): boolean {
  const address = ipaddr.process(text);
  // Outside 2000::/3 nothing is routed; that includes the old ::a.b.c.d form, which the library calls unicast.
  return address.range() !== 'unicast' || (address instanceof ipaddr.IPv6 && address.parts[0]! >> 13 !== 1);
}

export function isPrivateHost(host: string): boolean {
  if (isAddress(host)) return isPrivateAddress(host.replace(/[[\]]/g, ''));
  if (!host.includes('.') || isUnder(PRIVATE_SUFFIXES, host)) return true;
  if (!isUnder(ADDRESS_ECHOES, host)) return false;
  const spelt = /(?:^|[.-])(\d+(?:[.-]\d+){3})\.[a-z]+\.[a-z]+$/.exec(host)?.[1]?.replaceAll('-', '.');
  return !spelt || !isIP(spelt) || isPrivateAddress(spelt);
}

export const isShortener = (host: string): boolean => isUnder(SHORTENERS, host) && !BRANDS_OWN.has(host);
