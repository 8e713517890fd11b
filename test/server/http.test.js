import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { outcome } from '../support/http.js';
import { exitCode, launch, signal, until } from '../support/processes.js';
import { ADMIN, BIN, startShorthop } from '../support/shorthop.js';
import { keysIn } from '../support/stores.js';

const app = await startShorthop({ ...ADMIN, LOG_LEVEL: 'debug', QUOTA_CREATE: '1000/1m' });
const JSON_TYPE = { 'content-type': 'application/json' };
const head = (length) =>
  `POST /api/v1 HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n`;

/** Writes raw text, and gives the socket and a promise of all that comes back before it closes. */
function dial(port, text) {
  const socket = connect(port, '127.0.0.1').setEncoding('utf8');
  socket.write(text);
  return { socket, reply: socket.toArray().then((parts) => parts.join('')) };
}

test('a refusal is a problem document with an id that the server made', async (t) => {
  const { headers, json } = await app.post('', {
    body: { url: 'example.com', custom: 'x' },
    headers: { 'x-request-id': 'mine' },
  });
  t.like(json, {
    type: 'about:blank',
    title: 'Bad Request',
    status: 400,
    code: 'ERR_UNKNOWN_FIELDS',
    request_id: headers['x-request-id'],
  });
  t.regex(json.detail, /custom/);
  t.not(headers['x-request-id'], 'mine');
  t.like(headers, {
    'content-type': 'application/problem+json',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'cache-control': 'no-store',
  });
});

test('bad bodies, routes and methods are named', async (t) => {
  const post = async (body, headers = JSON_TYPE) => outcome(await app.post('', { body, headers }));
  for (const body of ['{"url":', '[]', '"text"', 'null', '{"__proto__":{"url":"example.com"}}', '['.repeat(200_000)])
    t.regex(await post(body), /^400 ERR_(INVALID_BODY|UNKNOWN_FIELDS)/, body.slice(0, 40));
  t.is(
    await post('url=example.com', { 'content-type': 'application/x-www-form-urlencoded' }),
    '415 ERR_UNSUPPORTED_MEDIA_TYPE',
  );
  t.is(await post('{"url":"example.com"}', {}), '415 ERR_UNSUPPORTED_MEDIA_TYPE');
  t.is(await post('{"url":"example.com"}', { 'content-type': 'Application/JSON; charset=UTF-8' }), '201');
  t.is(await post('{}', { ...JSON_TYPE, 'content-encoding': 'gzip' }), '415 ERR_UNSUPPORTED_MEDIA_TYPE');
  t.is(await post({ url: 'x'.repeat(2 ** 20) }), '413 ERR_BODY_TOO_LARGE');
  // On the same connection, which must not be stuck behind the rest of that body.
  t.is(outcome(await app.get('/nothing')), '404 ERR_NOT_FOUND');
  t.is(outcome(await app.get('/links/%E0%A4%A', { token: await app.admin() })), '404 ERR_NOT_FOUND');
  t.like(await app.send('PUT', '/api/v1'), { status: 405, headers: { allow: 'POST' } });
  t.is((await app.visit('x', { headers: { big: 'x'.repeat(17_000) } })).status, 431);
});

test('slow headers and slow bodies are cut off', async (t) => {
  const replies = await Promise.all([
    dial(app.port, 'GET /x HTTP/1.1\r\n').reply,
    dial(app.port, `${head(50)}{"url"`).reply,
  ]);
  t.regex(replies[0], /^HTTP\/1.1 408/);
  t.regex(replies[1], /^HTTP\/1.1 408.*ERR_REQUEST_TIMEOUT/s);
});

test('CORS is open by default, never with cookies, and can be narrowed', async (t) => {
  const preflight = (on, origin) =>
    on.send('OPTIONS', '/api/v1', {
      headers: { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' },
    });
  t.like((await preflight(app, 'https://a.example')).headers, {
    'access-control-allow-origin': '*',
    'access-control-allow-headers': 'authorization',
    'access-control-allow-credentials': undefined,
  });
  t.regex(
    (await app.get('/links', { headers: { origin: 'https://a.example' } })).headers['access-control-expose-headers'],
    /X-RateLimit-Remaining/,
  );
  const narrow = await app.another({ ALLOWED_ORIGINS: 'https://a.example' });
  t.is((await preflight(narrow, 'https://a.example')).headers['access-control-allow-origin'], 'https://a.example');
  t.is((await preflight(narrow, 'https://b.example')).headers['access-control-allow-origin'], undefined);
});

test('logs are JSON with no URL, code, address or secret, and a fault shows no stack', async (t) => {
  const { json } = await app.post('', {
    body: { url: 'example.com/private-path', custom_short: 'private-alias' },
    from: '203.0.113.50',
  });
  await app.visit('private-alias+', { from: '203.0.113.50' });
  const [{ key, master }] = await keysIn(app.redis, 'l:{private-alias}');
  await master.command('APPEND', key, '\tnot JSON');
  const fault = await app.get('/links/private-alias', { token: json.manage_token });
  t.is(outcome(fault), '500 ERR_INTERNAL');
  t.notRegex(fault.text, /SyntaxError|\.js/);
  await master.command('DEL', key);

  await until(() => app.child.output.includes(`${fault.json.request_id}","route":"GET /api/v1/links/:code","status"`));
  t.notRegex(app.child.output, /private-|203\.0\.113|shm_|horse/);
  for (const line of app.child.output.split('\n').slice(0, -1)) t.truthy(JSON.parse(line).msg);
});

test('quotas and links are in different databases', async (t) => {
  await app.create({});
  t.deepEqual(await keysIn(app.redis, 'q:*'), []);
  t.regex(await app.redis.masters[0].command('INFO', 'keyspace'), /db0:.*db1:/s);
});

test('health, and the OpenAPI document with a page that needs no other host', async (t) => {
  t.deepEqual((await app.send('GET', '/health')).json, { status: 'ok', redis: 'up' });
  t.is((await app.send('GET', '/healthz')).status, 200);
  const { json, text } = await app.send('GET', '/api/openapi.json');
  t.is(json.openapi, '3.1.0');
  t.like(json.paths['/api/v1'].post.requestBody.content['application/json'].schema, {
    required: ['url'],
    additionalProperties: false,
  });
  for (const [, path] of text.matchAll(/"\$ref":"#\/([^"]+)"/g))
    t.truthy(
      path.split('/').reduce((part, name) => part[name], json),
      path,
    );
  const assets = [...(await app.send('GET', '/api/docs')).text.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)];
  t.deepEqual(await Promise.all(assets.map(async ([, path]) => (await app.send('GET', path)).status)), [200, 200, 200]);
});

test('a shutdown lets a request under way finish', async (t) => {
  const closing = await app.another();
  const body = '{"url":"example.com","custom_short":"last"}';
  const { socket, reply } = dial(closing.port, head(body.length));
  await once(socket, 'connect');
  await sleep(500);
  signal(closing.child, 'SIGTERM');
  await until(() =>
    closing.send('GET', '/healthz').then(
      () => false,
      () => true,
    ),
  );
  socket.write(body);
  t.regex(await reply, /^HTTP\/1.1 201/);
  t.is(await exitCode(closing.child), 0);
  t.is((await app.visit('last')).status, 302);
});

test('a bad setting stops the start, with its name and what is allowed', async (t) => {
  const child = launch(process.execPath, [BIN, 'serve'], {
    env: { PORT: 'many', QUOTA_CREATE: '10', TRUSTED_PROXIES: '10.0.0.0/99', JWT_SECRET: 'hunter2' },
  });
  t.is(await exitCode(child), 1);
  await until(() => child.output);
  for (const words of [
    /PORT must be a whole number from 1 to 65535/,
    /QUOTA_CREATE must be COUNT\/PERIOD/,
    /TRUSTED_PROXIES must be/,
    /JWT_SECRET must be at least 32/,
  ])
    t.regex(child.output, words);
  t.notRegex(child.output, /hunter2|\n +at /);
});
