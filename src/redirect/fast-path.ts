import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { ClickLog } from '../clicks/click-log.ts';
import type { Click } from '../clicks/click.ts';
import type { CountryFinder } from '../clicks/country.ts';
import type { Client, ClientFinder } from '../platform/http/client-address.ts';
import { latency, requests } from '../platform/metrics.ts';
import { Problem } from '../platform/problem.ts';
import { SECOND } from '../platform/time.ts';
import { usageHeaders, type Usage } from '../quotas/usage.ts';
import { decide, type Redirect } from './decide.ts';
import type { Finder, Found, Wanted } from './finder.ts';
import { clickOf, visitOf, type Visit } from './visit.ts';

const MAX_BATCH = 1000;
const MAX_WAITING = 10_000;

export interface RedirectNeeds {
  finder: Finder;
  clickLog: ClickLog;
  countryOf: CountryFinder;
  clientOf: ClientFinder;
  spendVisit: (client: Client, now: number) => Usage | undefined;
}

/** What this path learnt about a visit that it leaves to Koa, so that nothing is read or counted twice. */
export const handedOver = new WeakMap<IncomingMessage, { visit: Visit; found: Found }>();

interface Waiting extends Wanted {
  visit: Visit;
  response: ServerResponse;
  redirect: Redirect | undefined;
}

/** The Redis client writes at the end of a turn. Answering after that lets Redis work on the next batch meanwhile. */
const afterCommandsLeave = () => new Promise((resolve) => process.nextTick(setImmediate, resolve));

function answer({ response, visit: { request, usage } }: Waiting, { status, location }: Redirect): void {
  const headers = usage ? usageHeaders(usage) : [];
  headers.push('Location', location, 'Cache-Control', 'no-store', 'Content-Length', '0');
  // HTTP/1.1 keeps a connection open without being told.
  if (response.shouldKeepAlive && request.httpVersionMinor === 1) response.removeHeader('Connection');
  response.writeHead(status, headers).end();
}

/**
 * Answers plain visits ahead of Koa. Those that arrive in one turn of the event loop share one read and one write, and
 * are answered once Redis has their clicks. Whatever is not a plain redirect goes to `fallBack`.
 */
export function createFastPath(
  { finder, clickLog, countryOf, clientOf, spendVisit }: RedirectNeeds,
  fallBack: RequestListener,
): RequestListener {
  const batch: Waiting[] = [];
  let isReading = false;
  let openedAt = 0;
  let waiting = 0;

  function handOver(visit: Visit, response: ServerResponse, found: Found) {
    handedOver.set(visit.request, { visit, found });
    fallBack(visit.request, response);
  }

  async function serve(visits: Waiting[], found: Found[], since: number) {
    const now = Date.now();
    const clicks: Click[] = [];
    visits.forEach((one, at) => {
      const link = found[at];
      if (!link || link instanceof Error) return handOver(one.visit, one.response, link);
      const outcome = decide(link, one.visit, now, countryOf);
      if (outcome.kind !== 'redirect') return handOver(one.visit, one.response, link);
      one.redirect = outcome;
      if (outcome.counted) clicks.push(clickOf(one.visit, link, outcome.counted));
    });
    if (clicks.length > 0) await clickLog.record(clicks, now, !finder.isRedisAway());
    await afterCommandsLeave();

    let usual = 0;
    for (const one of visits) {
      if (!one.redirect) continue;
      answer(one, one.redirect);
      if (one.redirect.status === 302) usual++;
      else requests.inc({ route: 'visit', status: one.redirect.status });
    }
    requests.inc({ route: 'visit', status: 302 }, usual);
    latency.observe({ route: 'visit' }, (Date.now() - since) / SECOND);
  }

  // One read at a time: the busier the process, the more visits share it, and it leaves with the last batch's clicks.
  async function readWhileWaiting() {
    while (batch.length > 0) {
      const [visits, since] = [batch.splice(0, MAX_BATCH), openedAt];
      serve(visits, await finder.find(visits), since)
        .catch((error: Error) => {
          const unanswered = visits.filter(
            ({ visit, response }) => !handedOver.has(visit.request) && !response.headersSent,
          );
          for (const { visit, response } of unanswered) handOver(visit, response, error);
        })
        .finally(() => (waiting -= visits.length));
    }
    isReading = false;
  }

  return (request, response) => {
    if (batch.length === 0) openedAt = Date.now();
    const client = clientOf(request);
    const visit = visitOf(request, client, spendVisit(client, openedAt));
    if (visit.usage?.granted === 0) return handOver(visit, response, undefined);
    if (waiting >= MAX_WAITING)
      return handOver(visit, response, new Problem('ERR_OVERLOADED', 'Too many visits are waiting. Try again.'));

    waiting++;
    batch.push({
      host: request.headers.host ?? '',
      code: visit.code,
      visit,
      response,
      redirect: undefined,
    });
    if (!isReading) setImmediate(() => void readWhileWaiting());
    isReading = true;
  };
}
