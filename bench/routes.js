import { times } from '../test/support/processes.js';
import { PASSWORD } from '../test/support/shorthop.js';
import { median, ms, succeeded, timed } from './measure.js';

const url = 'https://example.org/timed';
// These wait on an identity provider, or can be used only once.
const UNTIMED = ['GET /account/oidc/start', 'GET /account/oidc/callback', 'POST /account/setup'];

/** For each route, what to send on the nth try. What a function does before it returns is not timed. */
async function triesFor({ app, codes, token }) {
  const user = await app.newUser();
  const fresh = async (n) => (await app.create({ url: `${url}/${n}` }, token)).code;
  const post = async (path, body) => succeeded(await app.post(path, { body, token })).json;
  const hundred = (n) => codes.slice(1000 + n * 100, 1100 + n * 100);
  const { next_cursor: cursor } = (await app.get('/links?limit=1000', { token })).json;
  const plain = (...routes) => Object.fromEntries(routes.map((route) => [route, () => ({ code: codes[0] })]));

  return {
    'POST ': () => ({ body: { url } }),
    'POST  with reuse': () => ({ body: { url, reuse: true } }),
    ...plain(
      'GET /links',
      'GET /links?tag=tenth',
      'GET /links?q=zyzzyva',
      'GET /links/{code}',
      'GET /links/{code}/stats',
    ),
    'GET /links on a later page': () => ({ query: `?cursor=${cursor}` }),
    ...plain('GET /links/{code}/qr', 'GET /links/{code}/qr?format=png&size=2048'),
    'PATCH /links/{code}': (n) => ({ code: codes[n + 1], body: { title: 'Timed', tags: ['timed'] } }),
    'DELETE /links/{code}': (n) => ({ code: codes[n + 1] }),
    'POST /links/{code}/refresh': (n) => ({ code: codes[n + 1] }),
    'POST /links/{code}/reports': (n) => ({ code: codes[n + 1], body: { reason: 'spam' } }),
    'POST /bulk of 1,000': (n) => ({ body: { links: times(1000, (at) => ({ url: `${url}/${n}/${at}` })) } }),
    'POST /bulk/tag of 100': (n) => ({ body: { links: hundred(n), add: ['timed'] } }),
    'POST /bulk/delete of 100': (n) => ({ body: { links: hundred(n) } }),
    'POST /bulk/refresh of 100': (n) => ({ body: { links: hundred(n) } }),
    'POST /import of 10 rows': (n) => ({
      body: times(10, (at) => `${url}/i/${n}/${at}`).join('\n'),
      token: user.token,
    }),
    'GET /export of 200 links': () => ({ token: user.token }),
    ...plain('GET /instance', 'GET /domains', 'GET /account', 'GET /account/keys'),
    'POST /account/register': (n) => ({ body: { email: `self${n}@example.org`, password: PASSWORD } }),
    'POST /account/login': () => ({ body: { email: user.email, password: PASSWORD } }),
    'POST /account/logout': async () => ({ token: await app.signIn(user.email) }),
    'POST /account/password': async () => ({
      token: await app.signIn(user.email),
      body: { current_password: PASSWORD, new_password: PASSWORD },
    }),
    'DELETE /account': async () => ({ token: (await app.newUser()).token, body: { password: PASSWORD } }),
    'POST /account/keys': () => ({ body: { name: 'timed' } }),
    'DELETE /account/keys/{id}': async () => ({ id: (await post('/account/keys', { name: 'timed' })).id }),
    ...plain(
      ...['links', 'users', 'reports', 'audit', 'clicks', 'blocklist', 'domains'].map((name) => `GET /admin/${name}`),
    ),
    'POST /admin/links/{code}/block': async (n) => ({ code: await fresh(`blocked${n}`) }),
    'POST /admin/pardons': async (n) => {
      await post(`/admin/links/${await fresh(`pardoned${n}`)}/block`);
      return { body: { url: `${url}/pardoned${n}` } };
    },
    'POST /admin/links/{code}/unblock': (n) => ({ code: codes[n + 1] }),
    'POST /admin/users': (n) => ({ body: { email: `made${n}@example.org`, password: PASSWORD } }),
    'GET /admin/users/{id}': () => ({ id: user.id }),
    'PATCH /admin/users/{id}': () => ({ id: user.id, body: { role: 'user' } }),
    'DELETE /admin/users/{id}': async () => ({ id: (await app.newUser()).id }),
    'POST /admin/domains': (n) => ({ body: { host: `d${n}.example` } }),
    'PATCH /admin/domains/{host}': () => ({ host: 'd0.example', body: { root_url: url } }),
    'DELETE /admin/domains/{host}': (n) => ({ host: `d${n}.example` }),
    'POST /admin/blocklist': (n) => ({ body: { domain: `bad${n}.example` } }),
    'DELETE /admin/blocklist/{domain}': (n) => ({ domain: `bad${n}.example` }),
  };
}

/** The median time of every route, one request at a time. Slow ones get three tries, others 21. */
export async function routes(instance) {
  const { app, token } = instance;
  const results = {};
  const missing = new Set(
    Object.entries((await app.send('GET', '/api/openapi.json')).json.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
    ),
  );

  for (const [name, prepare] of Object.entries(await triesFor(instance))) {
    const [method, pattern] = name.split(' ');
    const took = [];
    for (const start = performance.now(); took.length < 3 || (took.length < 21 && performance.now() - start < 450);) {
      const given = await prepare(took.length);
      const path = `/api/v1${pattern.replace(/\{(\w+)\}/, (_, parameter) => given[parameter])}${given.query ?? ''}`;
      took.push(await timed(async () => succeeded(await app.send(method, path, { token, ...given }))));
    }
    results[name.replace(/^POST (?!\/)/, 'POST /api/v1')] = ms(median(took));
    missing.delete(`${method} ${pattern}`);
  }
  for (const name of [...UNTIMED, 'GET /{code}']) missing.delete(name);
  if (missing.size > 0) throw new Error(`Routes with no benchmark: ${[...missing].join(', ')}`);
  return results;
}
