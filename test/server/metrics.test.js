import test from 'ava';
import { outcome } from '../support/http.js';
import { METRICS, metricsOf, REDIRECTS } from '../support/metrics.js';
import { inParallel, times, until } from '../support/processes.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';

const app = await startShorthop({ ...ADMIN, ...METRICS, WORKERS: '2', QUOTA_CREATE: '1/1h' });

test('metrics are for an admin or the token', async (t) => {
  const scrape = (token) => app.send('GET', '/metrics', { token });
  t.is(outcome(await scrape()), '401 ERR_UNAUTHORIZED');
  t.is(outcome(await scrape('wrong')), '401 ERR_UNAUTHORIZED');
  t.is(outcome(await scrape((await app.newUser()).token)), '403 ERR_FORBIDDEN');
  t.is(outcome(await scrape(await app.admin())), '200');
  t.regex((await scrape(METRICS.METRICS_TOKEN)).headers['content-type'], /^text\/plain; version=0\.0\.4/);
  t.is(outcome(await app.get('/links', { token: METRICS.METRICS_TOKEN })), '401 ERR_UNAUTHORIZED');
});

test("every process gives the sum over all, with no user's text in it", async (t) => {
  await app.create({ custom_short: 'secret-alias' });
  t.is(outcome(await app.post('', { body: { url: 'https://example.com/' } })), '429 ERR_RATE_LIMIT');
  await inParallel(times(40), 4, () => app.visit('secret-alias', { agent: false }));
  await app.visit('secret-typo');
  await app.get('/secret-route');

  for (const metrics of [await metricsOf(app), await metricsOf(app)]) {
    t.is(metrics[REDIRECTS], 40);
    t.is(metrics['quota_refusals_total{quota="QUOTA_CREATE"}'], 1);
    t.is(metrics['request_seconds_count{route="POST /api/v1"}'], 2);
    t.like(metrics, { redis_up: 1, redis_errors_total: 0, clicks_lost_total: 0, clicks_dead_total: 0 });
    t.notRegex(Object.keys(metrics).join(), /secret/);
  }
});

test('a redirector takes only the token, shows the backlog, and answers while Redis is away', async (t) => {
  const api = await startShorthop({ ...ADMIN, ...METRICS, ROLES: 'api' }, t);
  const redirector = await api.another({ ROLES: 'redirector' });
  t.is(outcome(await redirector.send('GET', '/metrics', { token: await api.admin() })), '401 ERR_UNAUTHORIZED');
  await redirector.visit((await api.create()).code);
  t.true((await metricsOf(redirector)).click_backlog_bytes > 0);

  await api.redis.stop();
  t.like(await metricsOf(redirector), { redis_up: 0, click_backlog_bytes: undefined, [REDIRECTS]: 1 });
  await until(async () => (await metricsOf(redirector)).redis_errors_total > 0);
});
