import test from 'ava';
import { outcome } from '../support/http.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop({ ...ADMIN, BASE_URL: 'https://hop.example.net' });
const other = await app.another();
const token = await app.admin();
const at = (host, code) => other.visit(code, { headers: { host } });
const addDomain = (body) => app.post('/admin/domains', { body, token });

test('each domain has its own codes, and any other Host is the default', async (t) => {
  await app.create({ custom_short: 'docs', url: 'https://example.com/default' }, token);
  t.is((await at('go.example.org', 'docs')).location, 'https://example.com/default');
  t.like(await addDomain({ host: 'https://Go.Example.org/' }), { status: 201, json: { host: 'go.example.org' } });
  t.is((await at('go.example.org', 'docs')).status, 404);

  const link = await other.create(
    { custom_short: 'docs', url: 'https://example.com/go', domain: 'go.example.org' },
    token,
  );
  t.like(link, { short_url: 'https://go.example.org/docs', domain: 'go.example.org' });
  for (const host of ['go.example.org', 'GO.example.org.', 'go.example.org:8443'])
    t.is((await at(host, 'docs')).location, 'https://example.com/go');
  for (const host of ['hop.example.net', 'unknown.example'])
    t.is((await at(host, 'docs')).location, 'https://example.com/default');
  t.is((await app.get('/links/docs?domain=go.example.org', { token })).json.url, 'https://example.com/go');
  t.deepEqual(
    (await app.get('/links?domain=go.example.org', { token })).json.items.map(({ url }) => url),
    ['https://example.com/go'],
  );
  t.is(outcome(await app.post('', { body: { url: 'https://go.example.org/docs' } })), '422 ERR_URL_SELF_REF');
  t.is(
    outcome(await app.post('', { body: { url: 'example.com', domain: 'nope.example' }, token })),
    '404 ERR_NOT_FOUND',
  );
  t.is(outcome(await addDomain({ host: 'go.example.org' })), '409 ERR_CONFLICT');
});

test('a domain can send its root and unknown codes elsewhere', async (t) => {
  await addDomain({ host: 'brand.example', root_url: 'example.com/home', not_found_url: 'example.com/lost' });
  t.is((await at('brand.example', '')).location, 'https://example.com/home');
  t.is((await at('brand.example', 'nothing')).location, 'https://example.com/lost');
  const early = await app.create({ domain: 'brand.example', start_at: '2999-01-01T00:00:00Z' }, token);
  t.is((await at('brand.example', early.code)).location, 'https://example.com/lost');
  await app.patch('/admin/domains/brand.example', { body: { not_found_url: null }, token });
  t.is((await at('brand.example', 'nothing')).status, 404);
  t.is((await at('brand.example', '')).status, 302);
  t.is(outcome(await addDomain({ host: 'loop.example', not_found_url: 'loop.example/x' })), '422 ERR_URL_SELF_REF');
  t.is(outcome(await addDomain({ host: 'not a host' })), '400 ERR_INVALID_BODY');
});

test('a domain goes only once its links have', async (t) => {
  await addDomain({ host: 'old.example' });
  const { code } = await app.create({ domain: 'old.example' }, token);
  t.is(outcome(await app.delete('/admin/domains/old.example', { token })), '409 ERR_CONFLICT');
  await app.delete(`/links/${code}?domain=old.example`, { token });
  t.is((await app.delete('/admin/domains/old.example', { token })).status, 204);
  t.false((await other.get('/domains', { token })).json.items.some(({ host }) => host === 'old.example'));
  await addDomain({ host: 'old.example' });
  t.is((await app.post(`/links/${code}/refresh?domain=old.example`, { token })).json.status, 'active');
});
