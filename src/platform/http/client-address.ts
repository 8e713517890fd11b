import type { IncomingMessage } from 'node:http';
import { isIPv4, isIPv6, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';

export interface Client {
  /** What a quota counts: an IPv4 address or an IPv6 /56. */
  id: string;
  /** The same as two 32-bit numbers. */
  high: number;
  low: number;
  /** The anonymised address, the only form that is stored: the first of its IPv4 /24 or IPv6 /48. */
  network: string;
  /** A loopback or private peer outside TRUSTED_PROXIES, which may stand for many people. */
  isLocalPeer: boolean;
}

const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const PRIVATE = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
];
const NAMED_RANGES = new Map([
  ['loopback', LOOPBACK],
  ['private', PRIVATE],
]);

export function isAddressRange(text: string): boolean {
  const address = text.split('/')[0]!;
  if (!isIPv4(address) && !isIPv6(address)) return NAMED_RANGES.has(text);
  // Peers are compared as IPv4, so a mapped range would match none.
  if (isIPv6(address) && ipaddr.IPv6.parse(address).isIPv4MappedAddress()) return false;
  return address === text || ipaddr.isValidCIDR(text);
}

/** Drops a port and brackets, which some proxies add, and unmaps IPv4 in IPv6. Undefined for anything else. */
function plainAddress(text: string): string | undefined {
  if (isIPv4(text)) return text;
  const bare = text.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2').split('%')[0]!;
  return isIPv4(bare) || isIPv6(bare) ? ipaddr.process(bare).toString() : undefined;
}

// Parsed by hand because it runs on every visit, where a general parser costs a tenth of the whole request.
function ipv4Bits(address: string): number {
  let bits = 0;
  let octet = 0;
  for (let at = 0; at < address.length; at++) {
    const digit = address.charCodeAt(at) - 48;
    if (digit < 0) bits = (bits << 8) | octet;
    octet = digit < 0 ? 0 : octet * 10 + digit;
  }
  return (bits << 8) | octet;
}

function rangeMatcher(ranges: string[]): (address: string) => boolean {
  const parsed = ranges
    .flatMap((range) => NAMED_RANGES.get(range) ?? range)
    .map((range) => ipaddr.parseCIDR(range.includes('/') ? range : `${range}/${isIPv4(range) ? 32 : 128}`));
  const v6 = parsed.filter(([base]) => base.kind() === 'ipv6');
  const v4 = parsed
    .filter(([base]) => base.kind() === 'ipv4')
    .map(([base, length]) => ({ base: ipv4Bits(base.toString()), mask: length && -1 << (32 - length) }));

  return (address) => {
    if (address.includes(':')) return v6.some((range) => ipaddr.parse(address).match(range));
    const bits = ipv4Bits(address);
    return v4.some(({ base, mask }) => ((bits ^ base) & mask) === 0);
  };
}

function clientAt(address: string, isLocalPeer: boolean): Client {
  if (!address.includes(':')) {
    const network = `${address.slice(0, address.lastIndexOf('.'))}.0`;
    return { id: address, high: -1, low: ipv4Bits(address), network, isLocalPeer };
  }
  const { parts } = ipaddr.IPv6.parse(address);
  const site = parts
    .slice(0, 3)
    .map((part) => part.toString(16))
    .join(':');
  const subnet = parts[3]! & 0xff00;
  const [high, low] = [(parts[0]! << 16) | parts[1]!, (parts[2]! << 16) | subnet];
  return { id: `${site}:${subnet.toString(16)}::`, high, low, network: `${site}::`, isLocalPeer };
}

export type ClientFinder = (request: IncomingMessage) => Client;

/** `X-Forwarded-For` is read from the right, for as long as the address that wrote an entry is a trusted proxy. */
export function createClientFinder(trustedProxies: string[], onUndeclaredProxy: () => void): ClientFinder {
  const isTrusted = rangeMatcher(trustedProxies);
  const isLocal = rangeMatcher([...LOOPBACK, ...PRIVATE]);
  const peers = new WeakMap<Socket, { client: Client; trusted: boolean }>();
  let warned = false;

  function peerOf(socket: Socket) {
    let peer = peers.get(socket);
    if (!peer) {
      const address = plainAddress(socket.remoteAddress ?? '') ?? '0.0.0.0';
      const trusted = isTrusted(address);
      peers.set(socket, (peer = { trusted, client: clientAt(address, !trusted && isLocal(address)) }));
    }
    return peer;
  }

  function forwardedAddress(chain: string): string | undefined {
    let address: string | undefined;
    for (let end = chain.length; end > 0;) {
      const comma = chain.lastIndexOf(',', end - 1);
      const hop = plainAddress(chain.slice(comma + 1, end).trim());
      if (hop === undefined) break;
      address = hop;
      if (comma < 0 || !isTrusted(hop)) break;
      end = comma;
    }
    return address;
  }

  return ({ socket, headers }) => {
    const { client, trusted } = peerOf(socket);
    const chain = headers['x-forwarded-for'] as string | undefined;
    if (trusted) {
      const address = chain && forwardedAddress(chain);
      return address ? clientAt(address, false) : client;
    }
    if (!warned && client.isLocalPeer && (chain || headers.forwarded || headers['x-real-ip'])) {
      warned = true;
      onUndeclaredProxy();
    }
    return client;
  };
}
