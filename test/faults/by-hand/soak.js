// Ten minutes of mixed load at a fixed rate, with default quotas: does the service's memory grow? Linux only.
// Usage: node test/faults/by-hand/soak.js [requests a second]
import { setTimeout as sleep } from 'node:timers/promises';
import { CHROME, countsOf } from '../../support/http.js';
import { times } from '../../support/processes.js';
import { ADMIN, startShorthop } from '../../support/shorthop.js';
import { addressOf, megabytes, percentile } from './measures.js';

const RATE = Number(process.argv[2] ?? 1000);
const MINUTES = 10;

const app = await startShorthop({ ...ADMIN, LOG_LEVEL: 'warn', QUOTA_CREATE: '', QUOTA_API: '', QUOTA_REDIRECT: '' });
const token = await app.admin();
const links = await Promise.all(times(100, () => app.create({}, token)));
const anyLink = () => links[Math.floor(Math.random() ** 3 * links.length)];
const owned = () => links[Math.floor(Math.random() * 100)];

function request(number) {
  const from = addressOf(number);
  const kind = number % 100;
  const url = `https://example.com/articles/${number}?utm_source=newsletter`;
  if (kind < 5)
    return app.post('', { body: { url }, from }).then((reply) => (links.push({ code: reply.json.code }), reply));
  if (kind === 5) return app.get(`/links/${owned().code}/stats`, { token });
  if (kind === 6) return app.patch(`/links/${owned().code}`, { body: { url }, token });
  if (kind === 7) return app.get('/links?limit=20', { token });
  if (kind < 13) return app.visit(`typo${number}`, { from });
  const headers = {
    referer: `https://site${number % 5000}.example/`,
    'user-agent': CHROME.replace('140.0.0', `140.0.${number % 2000}`),
  };
  return app.visit(anyLink().code, { from, headers });
}

const startedAt = performance.now();
const medians = [];
let sent = 0;
for (let minute = 1; minute <= MINUTES; minute++) {
  const [samples, statuses] = [[], []];
  for (let now = performance.now(); now < startedAt + minute * 60_000; now = performance.now()) {
    const due = Math.min(100, Math.floor(((now - startedAt) * RATE) / 1000) - sent);
    const [replies] = await Promise.all([Promise.all(times(due, () => request(sent++))), sleep(20)]);
    statuses.push(...replies.map(({ status }) => status));
    samples.push(megabytes(app.child.pid, 'VmRSS'));
  }
  medians.push(percentile(samples, 0.5));
  console.log(
    `minute ${minute}: median ${medians.at(-1).toFixed(1)} MB, last ${samples.at(-1).toFixed(1)} MB`,
    countsOf(statuses),
  );
}
console.log(`Growth from the second minute to the tenth: ${((medians.at(-1) / medians[1] - 1) * 100).toFixed(1)}%`);
console.log(app.child.output);
process.exit();
