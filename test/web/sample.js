import { CHROME } from '../support/http.js';
import { times } from '../support/processes.js';
import { PASSWORD } from '../support/shorthop.js';
import { feedClicks, storesOf } from '../support/stores.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const AGENTS = [
  CHROME,
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36',
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Safari/605.1.15',
  'Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0',
  `${CHROME} Edg/140.0.0.0`,
  'Slackbot-LinkExpanding 1.0',
  'Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1',
];
const REFERRERS = [
  '',
  'news.ycombinator.com',
  'www.google.com',
  'github.com',
  'www.reddit.com',
  't.co',
  'www.linkedin.com',
  'bsky.app',
  'duckduckgo.com',
];
// Only ever looked up in the country file.
const NETWORKS = ['73.20', '91.10', '86.140', '90.10', '126.10', '177.20', '49.36', '99.230', '1.128'];

const LINKS = [
  ['old-pricing', 'https://example.com/pricing-2024', 38, { expiry: 1e-7 }],
  [
    'webinar',
    'https://events.example.org/register/scaling-redis',
    0,
    { title: 'Spring webinar', tags: ['events'], start_at: new Date(Date.now() + 6 * DAY).toISOString() },
  ],
  [
    '',
    'https://docs.example.com/guides/self-hosting/reverse-proxies?section=nginx&utm_source=newsletter&utm_medium=email',
    64,
    {},
  ],
  [
    'board-deck',
    'https://files.example.net/q4/board-deck.pdf',
    12,
    { title: 'Q4 board deck', tags: ['internal'], password: PASSWORD, expiry: 72 },
  ],
  ['jobs', 'https://careers.example.org/openings', 207, { title: 'We are hiring', tags: ['hiring'] }],
  [
    'get-app',
    'https://mobile.example.com/download',
    431,
    {
      title: 'App download',
      tags: ['product', 'print'],
      rules: [
        { os: 'ios', url: 'https://apps.example.com/ios' },
        {
          country: ['DE', 'AT'],
          split: [{ url: 'https://example.com/de/a' }, { url: 'https://example.com/de/b', weight: 3 }],
        },
      ],
    },
  ],
  ['beta', 'https://try.example.com/invite', 86, { title: 'Beta invitation', tags: ['product'], max_clicks: 500 }],
  [
    'launch',
    'https://blog.example.com/introducing-version-2',
    4200,
    { title: 'Launch post', tags: ['marketing'], public_stats: true },
  ],
];

/** Made-up clicks over 30 days, the same on every run, with a peak and a working day. */
function sampleClicks(count) {
  let seed = count;
  const random = () => (seed = (seed * 48_271 + 11) % 2_147_483_647) / 2_147_483_647;
  const skewed = (list) => list[Math.floor(random() ** 2.4 * list.length)];
  const midnight = Date.now() - (Date.now() % DAY);
  return times(count, () => {
    const daysAgo = Math.floor(random() < 0.3 ? 19 - random() ** 2.5 * 12 : random() ** 1.2 * 30);
    const at = midnight - daysAgo * DAY + (Math.floor((random() + random() + random() + 0.3) * 8 * HOUR) % DAY);
    const network = `${skewed(NETWORKS)}.${Math.floor(random() * 40)}.0`;
    return {
      at: at > Date.now() ? at - 18 * DAY : at,
      network,
      userAgent: skewed(AGENTS),
      referrerHost: skewed(REFERRERS),
      qr: random() < 0.07,
    };
  }).sort((a, b) => a.at - b.at);
}

/** Fills an instance so that every screen has something to show. */
export async function addSampleData(app) {
  const token = await app.admin();
  const post = (path, body) => app.post(path, { body, token });
  const stores = await storesOf({ teardown() {} }, app.env);
  for (const [custom_short, url, clicks, more] of LINKS)
    await feedClicks(stores, await app.create({ custom_short, url, ...more }, token), sampleClicks(clicks));

  await post('/account/keys', { name: 'Deploy script' });
  await post('/admin/domains', { host: 'links.example.org', root_url: 'https://example.org/' });
  await post('/admin/blocklist', { domains: ['free-prizes.example.net', 'login-verify.example.org'] });
  await post('/admin/users', { email: 'marketing@example.com', password: PASSWORD });
  await app.create(
    { custom_short: 'offer', url: 'https://deals.example.net/win?ref=mail' },
    await app.signIn('marketing@example.com'),
  );
  await app.post('/links/offer/reports', { body: { reason: 'spam' } });
  await app.create({ custom_short: 'bank', url: 'https://secure-login.example.net/verify/account' });
  for (const at of times(5))
    await app.post('/links/bank/reports', {
      body: { reason: at ? 'phishing' : 'malware' },
      from: `198.${at + 18}.0.1`,
    });
  await app.stats({ code: 'launch' }, token, (stats) => stats.total_clicks + stats.bot_clicks === 4200);
  await stores.close();
}
