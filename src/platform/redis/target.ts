import { unescape } from 'node:querystring';
import { StartError } from '../problem.ts';

/** `host:port`, or the path of a Unix socket. */
export type Address = string;

/** What a Redis URL says. The first URL of a list gives everything but the further addresses. */
export interface Target {
  addresses: Address[];
  scheme: string;
  /** The arguments of AUTH. */
  credentials: string[];
  database: number;
}

// Not `new URL`, which takes neither a list of hosts nor a password as people paste it, with `/` or `#` unescaped.
const REDIS_URL = /^(rediss?|unix):\/\/(?:([^:/]*)(?::(.*))?@)?([^/?]*)([^?]*)(?:\?(.*))?$/;
const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

/** `setting` names the source in errors, which never repeat the text, as it may hold a password. */
export function parseTarget(text: string, setting: string, defaultPort: number): Target {
  const malformed = () => new StartError(`${setting} must look like redis://user:password@host:6379/0.`);

  function addressOf(hostAndPort: string): Address {
    const [, ipv6, host = ipv6, port = defaultPort] = HOST_AND_PORT.exec(hostAndPort.trim()) ?? [];
    if (!host || Number(port) > 65_535) throw malformed();
    return `${host}:${port}`;
  }

  function parse(url: string): Target {
    const [, scheme, user = '', password, hosts = '', path = '', query] = REDIS_URL.exec(url.trim()) ?? [];
    const isUnix = scheme === 'unix';
    const database = (isUnix ? '' : path.slice(1)) || new URLSearchParams(query).get('db') || '0';
    if (!scheme || !/^\d+$/.test(database) || (isUnix && (hosts || !path))) throw malformed();
    return {
      scheme,
      addresses: isUnix ? [unescape(path)] : hosts.split(',').map(addressOf),
      credentials: (user ? [user, password ?? ''] : password ? [password] : []).map((part) => unescape(part)),
      database: Number(database),
    };
  }

  const targets = text.split(/,(?=\s*rediss?:\/\/)/).map(parse);
  return { ...targets[0]!, addresses: targets.flatMap((target) => target.addresses) };
}

export function splitAddress(address: Address): { host: string; port: number } {
  const colon = address.lastIndexOf(':');
  return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
}
