import test from 'ava';
import fc from 'fast-check';
import { outcome } from '../support/http.js';
import { startShorthop } from '../support/shorthop.js';

const app = await startShorthop({ BASE_URL: 'https://hop.example.net/s' });

const KEPT = {
  'https://example.org/a%2Fb?x=%3D&x=+&flag#/route?y=%2B': 'https://example.org/a%2Fb?x=%3D&x=+&flag#/route?y=%2B',
  '\t example.org/two words \r\n': 'https://example.org/two%20words',
  'HTTP://Example.ORG:80': 'http://example.org/',
  'example.org:8443?x': 'https://example.org:8443/?x',
  '//example.org/a': 'https://example.org/a',
  'https-tools.example.org': 'https://https-tools.example.org/',
  'https://my_site.example.org/': 'https://my_site.example.org/',
  'https://name-.example.org/': 'https://name-.example.org/',
  'https://rabbit.ly/': 'https://rabbit.ly/',
  'https://müller.example/ä': 'https://xn--mller-kva.example/%C3%A4',
  'https://пример.рф/': 'https://xn--e1afmkfd.xn--p1ai/',
  'https://сахар.рф/': 'https://xn--80aa2cbv.xn--p1ai/',
  'https://東京タワーへ.jp/': new URL('https://東京タワーへ.jp/').href,
  'https://한국語.kr/': new URL('https://한국語.kr/').href,
  'https://9.9.9.9/': 'https://9.9.9.9/',
  '9.9.9.9': 'https://9.9.9.9/',
  'https://maps.app.goo.gl/x': 'https://maps.app.goo.gl/x',
  'https://[2620:fe::9]/': 'https://[2620:fe::9]/',
  'https://hop.example.net/shop': 'https://hop.example.net/shop',
  'https://hop.example.net:8443/s/x': 'https://hop.example.net:8443/s/x',
};

test('a destination is stored as its WHATWG href and nothing else changes', async (t) => {
  for (const [url, location] of Object.entries(KEPT))
    t.is((await app.visit((await app.create({ url })).code)).location, location, url);
});

const REFUSED = {
  '400 ERR_INVALID_URL': [
    ' ',
    'word',
    '12345',
    '3.14',
    '/path.html',
    'two words.org',
    'https://',
    'https://https://example.org',
    'https://a..org/',
    'data:text/html,x',
    'JavaScript:1',
    'tel:5550100',
    'file:///etc/hosts',
    'https://example.org/\ta',
    'https://example.org/\0',
    `https://example.org/${'a'.repeat(8192)}`,
    `https://example.org/${'é'.repeat(2000)}`,
    7,
    null,
  ],
  '422 ERR_URL_HAS_CREDENTIALS': ['https://bank.example@example.org/', 'https://:pw@example.org/'],
  '422 ERR_URL_PRIVATE_IP': [
    'http://127.1/',
    'http://0x7f000001/',
    'http://2130706433/',
    'http://0177.0.0.1/',
    'http://0/',
    'http://10.0.0.1./',
    'http://100.64.0.1/',
    'http://169.254.0.9/',
    'http://[::1]/',
    'http://[::ffff:10.0.0.1]/',
    'http://[::10.0.0.1]/',
    'http://[fe80::1]/',
    'http://[64:ff9b::a00:1]/',
    'http://１２７.０.０.１/',
    'localhost:8080',
    'http://LOCALHOST./',
    'http://a.localhost/',
    'http://nas/',
    'http://db.internal/',
    'http://router.home.arpa/',
    'http://app.10.0.0.1.nip.io/',
  ],
  '422 ERR_URL_SELF_REF': [
    'https://hop.example.net/s',
    'http://HOP.example.net./s/abc',
    'hop.example.net:443/%73/abc',
    'https://hop.example.net/x/../s/abc',
  ],
  '422 ERR_URL_BLOCKED': ['bit.ly/x', 'https://BIT.LY./x', 'https://m.t.co/x'],
  '422 ERR_URL_HOMOGRAPH': [
    'https://pаypal.example/',
    'https://xn--pypal-4ve.example/',
    'https://аррӏе.com/',
    'https://gοοgle.com/',
    'https://οκ.com/',
    'https://カ한.example/',
  ],
};

for (const [expected, urls] of Object.entries(REFUSED)) {
  test(`refuses with ${expected}`, async (t) => {
    for (const url of urls) t.is(outcome(await app.post('', { body: { url } })), expected, `${url}`.slice(0, 60));
  });
}

test('any text is either refused or leads to an http(s) URL', async (t) => {
  const text = fc.oneof(
    fc.webUrl({ withFragments: true, withQueryParameters: true }),
    fc.string({ unit: 'binary' }).map((rest) => `https://example.org/${rest}`),
    fc.string(),
  );
  const holds = async (url) => {
    const reply = await app.post('', { body: { url } });
    if (reply.status !== 201) return t.true([400, 422].includes(reply.status));
    t.regex(reply.json.url, /^https?:\/\//);
    return t.is((await app.visit(reply.json.code)).location, new URL(reply.json.url).href);
  };
  await fc.assert(fc.asyncProperty(text, holds), { seed: 1, numRuns: 200 });
});

test('short URLs come from BASE_URL, whatever the Host header', async (t) => {
  const { json } = await app.post('', {
    body: { url: 'example.org', custom_short: 'größe' },
    headers: { host: 'evil.example' },
  });
  t.like(json, { short_url: 'https://hop.example.net/s/gr%C3%B6%C3%9Fe', custom_short: 'hop.example.net/s/größe' });
});

test('private destinations can be allowed, but never Shorthop itself', async (t) => {
  const open = await app.another({ ALLOW_PRIVATE_DESTINATIONS: 'true' });
  t.is((await open.create({ url: 'http://wiki/page' })).url, 'http://wiki/page');
  t.is(outcome(await open.post('', { body: { url: 'https://hop.example.net/s/a' } })), '422 ERR_URL_SELF_REF');
});
