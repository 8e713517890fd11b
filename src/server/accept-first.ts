import type { RequestListener, Server } from 'node:http';

const MAX_HOLD_MS = 10;

/**
 * Node accepts one connection in each turn of the event loop, so under load, when turns are long, new clients would queue
 * for seconds behind those that are connected. While connections keep coming, requests are held for a moment, which keeps
 * the turns short.
 */
export function acceptingFirst(server: Server, app: RequestListener): RequestListener {
  let held: Parameters<RequestListener>[] | undefined;
  let hasAccepted = false;

  function releaseBy(deadline: number) {
    if (hasAccepted && performance.now() < deadline) {
      hasAccepted = false;
      setImmediate(releaseBy, deadline);
      return;
    }
    const due = held!;
    held = undefined;
    for (const [request, response] of due) app(request, response);
  }

  server.on('connection', () => {
    hasAccepted = true;
    if (held) return;
    held = [];
    setImmediate(releaseBy, performance.now() + MAX_HOLD_MS);
  });

  return (request, response) => {
    if (held) held.push([request, response]);
    else app(request, response);
  };
}
