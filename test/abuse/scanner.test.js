import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { countsOf, outcome } from '../support/http.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD, startShorthop } from '../support/shorthop.js';
import { startVirusTotal } from '../support/virustotal.js';

const vt = await startVirusTotal();
const ROOMY = {
  VT_QUOTA_MINUTE: '1000',
  VT_QUOTA_DAY: '9000',
  VT_TIMEOUT_SECONDS: '5',
  VT_RESCAN_INTERVAL_HOURS: '0.0005',
};
const app = await startShorthop({ ...ADMIN, ...vt.env, ...ROOMY, REGISTRATION: 'open' });
const blocked = ({ code }) => until(async () => (await app.visit(`${code}+`)).text.includes('blocked'), 60);

function urlThat(name, treatment) {
  vt.urls.set(`https://example.com/${name}`, treatment);
  return `https://example.com/${name}`;
}

async function shorten(url, token, on = app) {
  const { status, headers, json } = await on.post('', { body: { url }, token });
  return { ...json, result: `${status} ${headers['x-scan-status']}` };
}

test('a clean verdict is cached, and one engine is not enough to refuse', async (t) => {
  const url = urlThat('nearly-clean', 1);
  t.deepEqual(
    [(await shorten(url)).result, (await shorten(url)).result, vt.callsFor(url)],
    ['201 clean', '201 clean', ['GET urls']],
  );
});

test('a malicious verdict refuses a create or an edit, wherever the URL stands', async (t) => {
  const { token } = (await app.post('/account/register', { body: { email: 'self@example.com', password: PASSWORD } }))
    .json;
  const url = urlThat('malware', 7);
  const refusal = await shorten(url);
  t.like(refusal, { status: 422, code: 'ERR_URL_MALICIOUS', engines: 7 });
  t.regex(refusal.report_url, /^https:\/\/www\.virustotal\.com\/gui\/url\/[\da-f]{64}$/);
  t.is((await shorten(url, await app.admin())).code, 'ERR_URL_MALICIOUS');

  const { code } = await shorten(urlThat('innocent', 0), token);
  for (const body of [
    { url: urlThat('m1', 3) },
    { expired_url: urlThat('m2', 3) },
    { rules: [{ url: urlThat('m3', 3) }] },
  ]) {
    t.is(outcome(await app.patch(`/links/${code}`, { body, token })), '422 ERR_URL_MALICIOUS');
  }
});

test('a create with a taken alias costs no look-up', async (t) => {
  await app.create({ custom_short: 'taken' }, await app.admin());
  const url = urlThat('unasked', 0);
  t.deepEqual(
    [outcome(await app.post('', { body: { url, custom_short: 'taken' } })), vt.callsFor(url)],
    ['409 ERR_ALIAS_TAKEN', []],
  );
});

test("a trusted account's links are not sent", async (t) => {
  const url = urlThat('internal-plan', 0);
  t.deepEqual([(await shorten(url, await app.admin())).result, vt.callsFor(url)], ['201 undefined', []]);
});

test('an unknown URL is submitted, polled, and blocked with a pointer to its report', async (t) => {
  const url = urlThat('fresh', { later: 5 });
  const link = await shorten(url);
  t.is(link.result, '201 unverified');
  await blocked(link);
  t.deepEqual(vt.callsFor(url), ['GET urls', 'POST urls', 'GET analyses', 'GET analyses']);
  const page = await app.visit(link.code, { headers: { accept: 'text/html' } });
  t.deepEqual(
    [page.status, page.text.includes('virustotal.com/gui/url/'), page.text.includes('example.com')],
    [403, true, false],
  );
  t.is((await shorten(url)).code, 'ERR_URL_MALICIOUS');
});

for (const failure of ['401', '429', '503', 'hang', 'broken']) {
  test(`a ${failure} never fails the request, and the link is tried again`, async (t) => {
    const url = urlThat(`fails-${failure}`, failure);
    const link = await shorten(url);
    t.is(link.result, '201 unverified');
    await until(() => vt.callsFor(url).length >= 2, 60);
    vt.urls.set(url, 4);
    await blocked(link);
    t.false(app.child.output.includes(url));
  });
}

test('a clicked link is checked again, and an unclicked one is not', async (t) => {
  const [clicked, idle] = [await shorten(urlThat('turns', 0)), await shorten(urlThat('idle', 0))];
  vt.urls.set(clicked.url, 9);
  await until(async () => (await app.visit(clicked.code)).status === 403);
  t.deepEqual(vt.callsFor(idle.url), ['GET urls']);
});

test('all instances together keep within the quota', async (t) => {
  const own = await startVirusTotal();
  const first = await startShorthop({ ...own.env, VT_TIMEOUT_SECONDS: '30' }, t);
  const instances = [first, await first.another()];
  const links = await Promise.all(times(10, (n) => shorten(`https://example.com/${n}`, undefined, instances[n % 2])));
  t.deepEqual(countsOf(links.map(({ result }) => result)), { '201 clean': 4, '201 unverified': 6 });
  await sleep(2500);
  t.is(own.requests.length, 4);
});
