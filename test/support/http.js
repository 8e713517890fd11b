import { once } from 'node:events';
import { request } from 'node:http';

export const CHROME =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';

/**
 * Sends a request to loopback as Chrome, and never follows a redirect. An object as `body` goes as JSON; `from` is the
 * address that a trusted proxy would forward.
 */
export function send(port, method, path, { body, token, from, headers, agent } = {}) {
  const isJson = body !== undefined && typeof body !== 'string' && !Buffer.isBuffer(body);
  const payload = isJson ? JSON.stringify(body) : body;
  const all = {
    'user-agent': CHROME,
    ...(isJson && { 'content-type': 'application/json' }),
    ...(payload !== undefined && { 'content-length': Buffer.byteLength(payload) }),
    ...(token && { authorization: `Bearer ${token}` }),
    ...(from && { 'x-forwarded-for': from }),
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const read = async (response) => {
      const bytes = Buffer.concat(await response.toArray());
      const text = bytes.toString();
      const json =
        text && /[/+]json\b(?!l)/.test(response.headers['content-type'] ?? '') ? JSON.parse(text) : undefined;
      return {
        status: response.statusCode,
        headers: response.headers,
        location: response.headers.location,
        bytes,
        text,
        json,
      };
    };
    request({ host: '127.0.0.1', port, method, path, headers: all, agent }, (response) => resolve(read(response)))
      .on('error', reject)
      .end(payload);
  });
}

/** A reply's status and problem code, such as "409 ERR_ALIAS_TAKEN", or just its status. */
export const outcome = ({ status, json }) => (status >= 400 && json?.code ? `${status} ${json.code}` : `${status}`);

/** How often each value occurs. */
export function countsOf(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** Sends a POST's headers now, and gives a function that sends its body and gives the response. */
export function holdBody(port, path, body, { token, type = 'application/json' }) {
  const headers = {
    'content-type': type,
    'content-length': Buffer.byteLength(body),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const held = request({ host: '127.0.0.1', port, method: 'POST', path, headers });
  const answered = once(held, 'response');
  held.flushHeaders();
  return () => {
    held.end(body);
    return answered.then(([response]) => response.resume());
  };
}
