import test from 'ava';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop(ADMIN);
const url = 'https://example.com/';

// What a stranger, the manage token of an anonymous link, another user, the link's owner and an admin get. 400 or 404 on
// a route about nothing that exists means that the caller was let in.
const ANYONE = (status) => [status, status, status, status, status];
const ACCOUNT = (status) => [401, 403, status, status, status];
const OWNER = (status) => [401, 403, 404, status, status];
const ADMIN_ONLY = (status) => [401, 403, 403, 403, status];

const TABLE = {
  'POST ': [ANYONE(201), { url }],
  'GET /instance': [ANYONE(200)],
  'GET /domains': [ACCOUNT(200)],
  'GET /links': [ACCOUNT(200)],
  'GET /links/{code}': [[401, 200, 404, 200, 200]],
  'PATCH /links/{code}': [OWNER(200), { title: 'x' }],
  'DELETE /links/{code}': [[401, 204, 404, 204, 204]],
  'POST /links/{code}/refresh': [OWNER(200)],
  'GET /links/{code}/stats': [[401, 200, 404, 200, 200]],
  'GET /links/{code}/qr': [ANYONE(200)],
  'POST /links/{code}/reports': [ANYONE(201), { reason: 'spam' }],
  'POST /bulk': [ACCOUNT(200), { links: [{ url }] }],
  'POST /bulk/delete': [ACCOUNT(200), { links: ['none'] }],
  'POST /bulk/refresh': [ACCOUNT(200), { links: ['none'] }],
  'POST /bulk/tag': [ACCOUNT(200), { links: ['none'], add: ['x'] }],
  'POST /import': [ACCOUNT(200), url],
  'GET /export': [ACCOUNT(200)],
  'POST /account/register': [ANYONE(403), { email: 'a@example.com', password: 'long enough' }],
  'POST /account/setup': [ANYONE(403), { email: 'a@example.com', password: 'long enough', token: 'x' }],
  'POST /account/login': [ANYONE(400), {}],
  'GET /account/oidc/start': [ANYONE(404)],
  'GET /account/oidc/callback': [ANYONE(401)],
  'POST /account/logout': [ACCOUNT(409)],
  'POST /account/password': [ACCOUNT(400), {}],
  'GET /account': [ACCOUNT(200)],
  'DELETE /account': [ACCOUNT(400), { password: 1 }],
  'GET /account/keys': [ACCOUNT(200)],
  'POST /account/keys': [ACCOUNT(201), { name: 'x' }],
  'DELETE /account/keys/{id}': [ACCOUNT(404)],
  'GET /admin/links': [ADMIN_ONLY(200)],
  'POST /admin/links/{code}/block': [ADMIN_ONLY(200)],
  'POST /admin/links/{code}/unblock': [ADMIN_ONLY(200)],
  'GET /admin/users': [ADMIN_ONLY(200)],
  'POST /admin/users': [ADMIN_ONLY(201), { email: 'made@example.com', password: 'long enough' }],
  'GET /admin/users/{id}': [ADMIN_ONLY(404)],
  'PATCH /admin/users/{id}': [ADMIN_ONLY(404), {}],
  'DELETE /admin/users/{id}': [ADMIN_ONLY(404)],
  'GET /admin/reports': [ADMIN_ONLY(200)],
  'GET /admin/audit': [ADMIN_ONLY(200)],
  'GET /admin/clicks': [ADMIN_ONLY(200)],
  'GET /admin/blocklist': [ADMIN_ONLY(200)],
  'POST /admin/blocklist': [ADMIN_ONLY(201), { domain: 'bad.example' }],
  'DELETE /admin/blocklist/{domain}': [ADMIN_ONLY(404)],
  'POST /admin/pardons': [ADMIN_ONLY(404), { url }],
  'GET /admin/domains': [ADMIN_ONLY(200)],
  'POST /admin/domains': [ADMIN_ONLY(201), { host: 'go.example' }],
  'PATCH /admin/domains/{host}': [ADMIN_ONLY(404), {}],
  'DELETE /admin/domains/{host}': [ADMIN_ONLY(404)],
};

// API keys, which signing out cannot end.
const keyFor = async (token) => (await app.post('/account/keys', { body: { name: 'table' }, token })).json.key;
const [other, owner, admin] = [
  await keyFor((await app.newUser()).token),
  await keyFor((await app.newUser()).token),
  await keyFor(await app.admin()),
];
let made = 0;

test('the table has every route', async (t) => {
  const { paths } = (await app.send('GET', '/api/openapi.json')).json;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  t.deepEqual(
    routes.sort(),
    ['GET /{code}', ...Object.keys(TABLE).map((route) => route.replace(' ', ' /api/v1'))].sort(),
  );
});

for (const [route, [expected, body]] of Object.entries(TABLE)) {
  test.serial(`access to ${route}`, async (t) => {
    const [method, path] = route.split(' ');
    const statuses = [];
    for (const caller of [undefined, 'manager', other, owner, admin]) {
      const link = await app.create({ url: `${url}${made++}` }, caller === 'manager' ? undefined : owner);
      const target = `/api/v1${path.replace('{code}', link.code).replace(/\{\w+\}/, 'none')}`;
      statuses.push((await app.send(method, target, { body, token: link.manage_token ?? caller })).status);
    }
    t.deepEqual(statuses, expected);
  });
}
