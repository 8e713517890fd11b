import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { referrerHostOf, userAgentOf, type Click, type ClickKind } from '../clicks/click.ts';
import { abbreviate } from '../clicks/shorthand.ts';
import { entryOf } from '../links/indexes.ts';
import type { Link } from '../links/link.ts';
import type { Client } from '../platform/http/client-address.ts';
import type { Usage } from '../quotas/usage.ts';

export interface Visit {
  request: IncomingMessage;
  /** The path after its first slash, decoded. */
  code: string;
  /** As sent, without the `?` and the mark of a QR code. */
  query: string;
  qr: boolean;
  client: Client;
  usage: Usage | undefined;
}

const QR_MARK = /^qr=?$/;

export function visitOf(request: IncomingMessage, client: Client, usage: Usage | undefined): Visit {
  const url = request.url!;
  const mark = url.indexOf('?');
  const path = mark < 0 ? url.slice(1) : url.slice(1, mark);
  const code = path.includes('%') ? unescape(path).normalize('NFC') : path;
  if (mark < 0) return { request, code, query: '', qr: false, client, usage };

  const pairs = url.slice(mark + 1).split('&');
  const others = pairs.filter((pair) => !QR_MARK.test(pair));
  return { request, code, query: others.join('&'), qr: others.length < pairs.length, client, usage };
}

/** HEAD, or a browser fetching ahead of any click. */
export function isMachine({ method, headers }: IncomingMessage): boolean {
  const purpose = headers['sec-purpose'] ?? headers.purpose ?? headers['x-purpose'] ?? headers['x-moz'];
  return method === 'HEAD' || (purpose !== undefined && /prefetch|prerender|preview/i.test(purpose as string));
}

export function clickOf({ request, qr, client }: Visit, link: Link, chosenUrl: string, kind?: ClickKind): Click {
  return {
    entry: entryOf(link),
    kind: kind ?? (isMachine(request) ? 'machine' : 'visit'),
    qr,
    network: client.network,
    referrerHost: referrerHostOf(request.headers),
    destination: link.rules ? chosenUrl : '',
    agent: abbreviate(userAgentOf(request.headers)),
  };
}
