import type { IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import type { ProblemJson } from '../../platform/http/problem-response.ts';
import { EXIT, Failure, failureOf } from '../failure.ts';
import { readLogins } from './saved.ts';

const DEFAULT_SERVER = 'http://localhost:3000';
const SILENCE_MS = 60_000;

export interface Call {
  query?: Record<string, string | number | boolean | string[] | undefined>;
  json?: unknown;
  file?: AsyncIterable<Buffer | string>;
  headers?: Record<string, string | number>;
  /** In place of the login's. */
  token?: string;
  /** The server may work for long in silence. */
  isSlow?: boolean;
}

/** A server's address as tokens are saved under it. Without a scheme it is HTTPS, but for this computer. */
export function serverAt(typed: string): string {
  const scheme = /^(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/.test(typed) ? 'http://' : 'https://';
  const url = URL.parse(typed.includes('://') ? typed : scheme + typed);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Failure(`"${typed}" is not a server's address. Give one such as https://go.example.com.`, EXIT.usage);
  return url.origin + url.pathname.replace(/(?:\/api\/v1)?\/*$/, '');
}

export const defaultServer = (): string => serverAt(process.env.SHORTHOP_URL || readLogins().current || DEFAULT_SERVER);

export type Api = ReturnType<typeof connect>;

export function connect(
  server = defaultServer(),
  login = process.env.SHORTHOP_TOKEN?.trim() || readLogins().servers[server]?.token,
) {
  // An `import` of node:http also loads fetch's implementation on newer Node, which costs more than the whole command.
  const { request } = createRequire(import.meta.url)(
    server.startsWith('https:') ? 'node:https' : 'node:http',
  ) as typeof import('node:http');

  const lost = ({ code, message }: NodeJS.ErrnoException) =>
    new Failure(
      `No answer from ${server} (${code ?? message}). Is it running, and is SHORTHOP_URL right?`,
      EXIT.unavailable,
    );

  async function jsonIn<Reply>(response: IncomingMessage): Promise<Reply> {
    const text = Buffer.concat(
      await response.toArray().catch((error: Error) => Promise.reject(lost(error))),
    ).toString();
    if (response.statusCode === 204) return undefined as Reply;
    const type = response.statusCode! < 300 ? 'application/json' : 'application/problem+json';
    if (response.headers['content-type']?.startsWith(type)) return JSON.parse(text) as Reply;
    // A redirect is not followed, as the token would go with it.
    const { location } = response.headers;
    const answer = location ? `redirects to ${location}` : `answered ${response.statusCode}, and not as Shorthop does`;
    throw new Failure(`${server} ${answer}. Check SHORTHOP_URL and any proxy in between.`, EXIT.unavailable);
  }

  /** Gives the reply unread, or throws if it is a refusal. */
  async function open(method: string, path: string, call: Call = {}): Promise<IncomingMessage> {
    const { query = {}, json, file, token = login } = call;
    const url = new URL(`${server}/api/v1${path}`);
    for (const [name, values] of Object.entries(query))
      for (const value of [values ?? []].flat()) url.searchParams.append(name, `${value}`);
    if (token && !/^[!-~]+$/.test(token)) throw new Failure('The token has characters that no token has.', EXIT.denied);
    const headers = {
      'User-Agent': 'shorthop-cli',
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(json !== undefined && { 'Content-Type': 'application/json' }),
      ...call.headers,
    };

    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(url, { method, headers }, resolve).on('error', (error) => reject(lost(error)));
      outgoing.setTimeout(call.isSlow ? 0 : SILENCE_MS, () => {
        if (!call.isSlow) outgoing.destroy(new Error('timed out'));
      });
      if (!file) return void outgoing.end(json === undefined ? undefined : JSON.stringify(json));
      const abandon = (error: Error) => {
        reject(error);
        outgoing.destroy();
      };
      Readable.from(file).on('error', abandon).pipe(outgoing);
    });
    if (response.statusCode! < 300) return response;
    throw failureOf(await jsonIn<ProblemJson>(response));
  }

  return {
    server,
    isSignedIn: Boolean(login),
    open,
    send: async <Reply>(method: string, path: string, call?: Call) => jsonIn<Reply>(await open(method, path, call)),
  };
}
