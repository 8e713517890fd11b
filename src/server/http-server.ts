import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { Server } from 'node:net';
import { StartError } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { acceptingFirst } from './accept-first.ts';

const DRAIN_MS = 10 * SECOND;
const IDLE_MS = 250;

/** Listens, and gives a function that stops: it takes no new connection, and lets the requests under way finish. */
export async function listen({ PORT, HOST }: Settings, app: RequestListener): Promise<() => Promise<void>> {
  let closing = false;
  const limits = {
    headersTimeout: 5 * SECOND,
    // For files. An ordinary body has a shorter limit of its own.
    requestTimeout: 30 * MINUTE,
    keepAliveTimeout: 65 * SECOND,
    connectionsCheckingInterval: SECOND / 2,
    maxHeaderSize: 2 ** 14,
  };
  const server = createServer(limits);
  const serve = acceptingFirst(server, (request, response) => {
    if (closing) response.shouldKeepAlive = false;
    app(request, response);
  });
  server.on('request', serve);

  await once(server.listen({ port: PORT, host: HOST, backlog: 4096 }), 'listening').catch(
    (error: NodeJS.ErrnoException) => {
      throw new StartError(`Cannot listen on ${HOST} port ${PORT} (${error.code}). Change HOST or PORT.`);
    },
  );

  return async () => {
    closing = true;
    // The HTTP server's own `close` hangs up on idle connections at once, and a busy client's is idle between two requests.
    const closed = once(Server.prototype.close.call(server), 'close');
    const idle = setInterval(() => server.closeIdleConnections(), IDLE_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await closed;
    clearInterval(idle);
    clearTimeout(deadline);
  };
}
