import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { send } from './http.js';
import { freePort, kill, launch, until } from './processes.js';
import { startRedis } from './redis.js';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const PASSWORD = 'correct horse battery';
export const ADMIN = { ADMIN_EMAIL: 'admin@example.com', ADMIN_PASSWORD: PASSWORD };

const QUOTAS = ['CREATE', 'REPORT', 'LOGIN', 'ACCOUNT_CREATE', 'API', 'ACCOUNT', 'REDIRECT'];

/** What tests start from. An empty value puts a setting back to Shorthop's own default. */
export const TEST_SETTINGS = {
  ...Object.fromEntries(QUOTAS.map((name) => [`QUOTA_${name}`, 'off'])),
  TRUSTED_PROXIES: 'loopback',
  WORKERS: '1',
};

function expect(reply, status) {
  if (reply.status !== status) throw new Error(`Expected ${status}, got ${reply.status}: ${reply.text}`);
  return reply.json;
}

/** Starts `shorthop serve` with exactly these settings over the test defaults, and gives a client for it. */
export async function startInstance(settings, options) {
  const port = Number(settings.PORT ?? (await freePort()));
  const env = { ...TEST_SETTINGS, ...settings, PORT: `${port}` };
  const basePath = env.BASE_URL ? new URL(env.BASE_URL).pathname.replace(/\/$/, '') : '';
  const api = (method) => (path, more) => app.send(method, `/api/v1${path}`, more);
  let adminToken;

  const app = {
    port,
    env,
    send: (method, path, more) => send(port, method, basePath + path, more),
    /** These four take a path below /api/v1. */
    get: api('GET'),
    post: api('POST'),
    patch: api('PATCH'),
    delete: api('DELETE'),
    visit: (code, more) => app.send('GET', `/${code}`, more),

    create: async (body, token) =>
      expect(await app.post('', { body: { url: 'https://example.com/page', ...body }, token }), 201),
    signIn: async (email, password = PASSWORD) =>
      expect(await app.post('/account/login', { body: { email, password } }), 200).token,
    /** Needs the ADMIN settings. */
    admin: () => (adminToken ??= app.signIn(ADMIN.ADMIN_EMAIL)),

    /** An account that the admin made, with a `token`. */
    async newUser(role = 'user') {
      const body = { email: `${randomUUID()}@example.com`, password: PASSWORD, role };
      const user = expect(await app.post('/admin/users', { body, token: await app.admin() }), 201);
      return { ...user, token: await app.signIn(user.email) };
    },

    /** A link's stats, once `ready` holds for them. */
    stats: (link, token = link.manage_token, ready = () => true, query = '') =>
      until(async () => {
        const stats = expect(await app.get(`/links/${encodeURIComponent(link.code)}/stats?${query}`, { token }), 200);
        return ready(stats) && stats;
      }),

    async start() {
      const child = (app.child = launch(process.execPath, [BIN, 'serve'], { env, ...options }));
      await until(async () => child.exitCode !== null || (await send(port, 'GET', '/health')).status === 200, 30);
      if (child.exitCode !== null) throw new Error(`Shorthop did not start: ${child.output}`);
    },
    stop: (signal) => kill(app.child, signal),
  };
  await app.start();
  return app;
}

/**
 * Starts Shorthop on an empty Redis; `another` adds an instance on the same one. With a test as `t` they stop when it
 * ends, and without, when the file does.
 */
export async function startShorthop(settings = {}, t) {
  const redis = await startRedis();
  t?.teardown(() => redis.stop());

  async function another(more = {}) {
    const app = await startInstance({ ...redis.env, ...settings, ...more });
    t?.teardown(() => app.stop());
    return Object.assign(app, { redis, another: (others) => another({ PORT: undefined, ...others }) });
  }
  return another();
}
