import { readdirSync } from 'node:fs';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import test from 'ava';
import { launchBrowser, openTab } from '../support/browser.js';
import { startShorthop } from '../support/shorthop.js';

const app = await startShorthop();
const scripts = readdirSync(new URL('../../dist/assets/web/app/assets', import.meta.url))
  .filter((name) => name.endsWith('.js'))
  .map((name) => `/app/assets/${name}`);

const fetchAs = (path, encoding) => app.send('GET', path, { headers: { 'accept-encoding': encoding } });
async function gzippedSize(paths) {
  const replies = await Promise.all(paths.map((path) => fetchAs(path, 'gzip')));
  return replies.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

test('every page is one document, under a policy that allows nothing inline and no other host', async (t) => {
  const front = await app.send('GET', '/');
  t.is((await app.send('GET', '/app/admin/users')).text, front.text);
  t.is(front.headers['cache-control'], 'no-cache');
  t.regex(front.headers['content-security-policy'], /^default-src 'none'(; [a-z-]+ '(self|none|script)')+$/);
});

test('assets are cached for good, in the best encoding that the client takes', async (t) => {
  const [plain, gzip, brotli] = await Promise.all(
    ['identity', 'gzip, br;q=0', 'gzip, deflate, br'].map((encoding) => fetchAs(scripts[0], encoding)),
  );
  t.is(gunzipSync(gzip.bytes).toString(), plain.text);
  t.is(brotliDecompressSync(brotli.bytes).toString(), plain.text);
  t.like(brotli.headers, {
    'content-encoding': 'br',
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'Accept-Encoding',
  });
  t.is((await app.send('GET', '/favicon.ico')).headers['content-type'], 'image/svg+xml');
});

test('a file that is not an asset is not found, and that is not cached', async (t) => {
  for (const name of ['index-old.js', '../../index.html', '']) {
    const { status, headers } = await app.send('GET', `/app/assets/${name}`);
    t.deepEqual([status, headers['cache-control']], [404, 'no-store']);
  }
});

test('the front page takes one API request and under 40 KB of script, and the whole app under 120 KB', async (t) => {
  const browser = await launchBrowser();
  t.teardown(() => browser.close());
  const page = await openTab(t, browser, { base: `http://localhost:${app.port}` });
  await page.goto('');
  await page.button('Shorten').waitFor();
  const paths = page.requested.map((url) => url.pathname);
  t.deepEqual(
    paths.filter((path) => path.startsWith('/api')),
    ['/api/v1/instance'],
  );

  const front = await gzippedSize(paths.filter((path) => scripts.includes(path)));
  const whole = await gzippedSize(scripts);
  t.log({ front, whole });
  t.true(front > 0 && front < 40_000);
  t.true(whole < 120_000);
});
