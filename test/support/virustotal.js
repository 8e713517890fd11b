import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const KEY = 'test-key';
const statsOf = (malicious) => ({ harmless: 60, malicious, suspicious: 0, timeout: 0, undetected: 10 });

/**
 * VirusTotal's API v3 as its documentation gives it, on loopback. `urls` says how to treat a URL: a number of engines
 * that call it malicious, `{later: engines}` for one that is unknown until analysed, or the name of a failure.
 */
export async function startVirusTotal() {
  const urls = new Map();
  const requests = [];
  const analyses = [];

  async function respond(request, response) {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const fail = (status, code) => reply(status, { error: { code, message: code } });
    const [, kind, id] = /^\/api\/v3\/(urls|analyses)\/?(.*)$/.exec(request.url);
    const form = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    const url = kind === 'analyses' ? analyses[id].url : (form.get('url') ?? Buffer.from(id, 'base64url').toString());
    const treatment = urls.get(url) ?? 0;
    requests.push({ url, call: `${request.method} ${kind}` });

    if (request.headers['x-apikey'] !== KEY || treatment === '401') return fail(401, 'WrongCredentialsError');
    if (treatment === '429') return fail(429, 'QuotaExceededError');
    if (treatment === '503') return fail(503, 'TransientError');
    if (treatment === 'hang') return undefined;
    if (treatment === 'broken') return response.end('{"data": {"attr');
    if (request.method === 'POST')
      return reply(200, { data: { type: 'analysis', id: `${analyses.push({ url, polls: 0 }) - 1}` } });
    if (kind === 'analyses') {
      const status = analyses[id].polls++ === 0 ? 'queued' : 'completed';
      return reply(200, {
        data: {
          type: 'analysis',
          id,
          attributes: { status, stats: statsOf(status === 'queued' ? 0 : treatment.later) },
        },
      });
    }
    if (id.includes('=') || typeof treatment === 'object') return fail(404, 'NotFoundError');
    return reply(200, {
      data: { type: 'url', id: hash('sha256', url), attributes: { last_analysis_stats: statsOf(treatment) } },
    });
  }

  const server = createServer(respond).on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    urls,
    requests,
    callsFor: (url) => requests.filter((request) => request.url === url).map(({ call }) => call),
    env: { VIRUSTOTAL_API_KEY: KEY, VIRUSTOTAL_URL: `http://127.0.0.1:${server.address().port}/api/v3` },
  };
}
