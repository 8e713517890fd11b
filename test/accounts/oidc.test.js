import test from 'ava';
import { outcome, send } from '../support/http.js';
import { startProvider } from '../support/oidc.js';
import { freePort } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';

const port = await freePort();
const provider = await startProvider(`http://localhost:${port}/api/v1/account/oidc/callback`);
const app = await startShorthop({ ...ADMIN, ...provider.env, PORT: `${port}`, REGISTRATION: 'open' });

/** Follows redirects between the two servers as a browser would, up to the provider's last one. */
async function browse(login) {
  const jar = new Map();
  async function go(location, form) {
    const url = new URL(location, `http://127.0.0.1:${provider.port}`);
    const headers = { cookie: [...jar].map((pair) => pair.join('=')).join('; ') };
    const reply = await send(Number(url.port), form ? 'POST' : 'GET', url.pathname + url.search, {
      headers,
      body: form,
    });
    for (const cookie of reply.headers['set-cookie'] ?? []) jar.set(...cookie.split(';')[0].split('='));
    return reply;
  }
  const authorize = (await go(`http://localhost:${port}/api/v1/account/oidc/start`)).location;
  const resume = (await go((await go(authorize)).location, `login=${encodeURIComponent(login)}`)).location;
  const callback = (await go(resume)).location;
  return { authorize, callback, go, account: async () => (await go(`http://localhost:${port}/api/v1/account`)).json };
}

async function signIn(login) {
  const browser = await browse(login);
  return { ...browser, reply: await browser.go(browser.callback) };
}

test('an allowed address signs in with PKCE, and the browser gets only a cookie', async (t) => {
  const { authorize, reply, account } = await signIn('grace@example.com');
  t.is(new URL(authorize).searchParams.get('code_challenge_method'), 'S256');
  t.is(reply.location, `http://localhost:${port}/app`);
  for (const cookie of reply.headers['set-cookie']) t.regex(cookie, /HttpOnly/);
  const user = await account();
  t.like(user, { email: 'grace@example.com', origin: 'oidc', role: 'user', has_password: false });
  t.is((await (await signIn('grace@example.com')).account()).id, user.id);
});

test('an account at the provider is not enough', async (t) => {
  await signIn('first|shared@example.com');
  for (const login of [
    'eve@example.org',
    'eve@notexample.com',
    'unverified@example.com',
    'second|shared@example.com',
  ]) {
    const { reply, account } = await signIn(login);
    t.deepEqual([outcome(reply), (await account()).status], ['403 ERR_FORBIDDEN', 401], login);
  }
});

test("one browser's return from the provider is of no use in another", async (t) => {
  const [attacker, victim] = [await browse('mallory@example.com'), await browse('victim@example.com')];
  t.is(outcome(await victim.go(attacker.callback)), '401 ERR_UNAUTHORIZED');
  t.is(outcome(await app.send('GET', attacker.callback.replace(/^http:\/\/[^/]+/, ''))), '401 ERR_UNAUTHORIZED');
});

test('whoever registered an address that is not theirs is put out when its owner signs in', async (t) => {
  const body = { email: 'owner@example.com', password: PASSWORD };
  const { token } = (await app.post('/account/register', { body })).json;
  t.is((await (await signIn(body.email)).account()).origin, 'oidc');
  t.deepEqual(
    [(await app.get('/account', { token })).status, (await app.post('/account/login', { body })).status],
    [401, 401],
  );
});
