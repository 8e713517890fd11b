// 5,000 slow connections and a flood from a million addresses, against a service that must stay under 512 MB, while
// another client times its visits and creates. Linux only. Usage: node test/faults/by-hand/siege.js
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { CHROME, countsOf } from '../../support/http.js';
import { times } from '../../support/processes.js';
import { startShorthop } from '../../support/shorthop.js';
import { resultOf, timed } from '../support/load.js';
import { addressOf, megabytes, percentile } from './measures.js';

const SLOW_CONNECTIONS = 5000;
const ADDRESSES = 1_000_000;
const CAP_MB = 512;
const PIPELINED = 4;

const head = (line, number, more = '') =>
  `${line} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: ${CHROME}\r\nX-Forwarded-For: ${addressOf(number)}\r\n${more}`;
const post = (number, length) =>
  head('POST /api/v1', number, `Content-Type: application/json\r\nContent-Length: ${length}\r\n\r\n`);

/** Says nothing, or trickles its headers, a small body or the end of a large one. Comes back whenever it is cut off. */
function beSlow(port, number) {
  const small = ['', head('GET /a', number, `X-Slow: ${'a'.repeat(8000)}`), post(number, 5000)];
  const opening = number % 20 === 0 ? post(number, 1e6) + ' '.repeat(400_000) : small[number % 3];
  const socket = connect(port, '127.0.0.1').resume();
  const trickle = opening && setInterval(() => socket.write(' '), 2000);
  socket.on('error', () => {}).write(opening);
  socket.on('close', () => {
    clearInterval(trickle);
    setTimeout(beSlow, opening.length > 1e5 ? 2000 : 100, port, number + SLOW_CONNECTIONS);
  });
}

/** Each request is from a new address: visits, with one in twenty to no link and one in fifty a create. */
async function flood({ port, code }) {
  const body = '{"url":"https://example.com/flood"}';
  const statuses = {};
  let number = 0;
  function next() {
    if (++number % 50 === 0) return post(number, body.length) + body;
    return head(`GET /${number % 20 === 1 ? `typo${number}` : code}`, number, '\r\n');
  }

  const lanes = times(32, async () => {
    const socket = connect(port, '127.0.0.1').setEncoding('latin1');
    let owed = PIPELINED;
    socket.write(times(owed, next).join(''));
    for await (const text of socket) {
      for (const [status] of text.matchAll(/(?<=HTTP\/1\.1 )\d+/g))
        [statuses[status], owed] = [(statuses[status] ?? 0) + 1, owed - 1];
      if (owed > 0) continue;
      if (number >= ADDRESSES) return;
      socket.write(times((owed = PIPELINED), next).join(''));
    }
  });
  setInterval(() => console.log(`${number} addresses so far`), 10_000);
  await Promise.all(lanes);
  return statuses;
}

async function besiege() {
  const flooding = flood(workerData);
  for (const number of times(SLOW_CONNECTIONS)) setTimeout(beSlow, number, workerData.port, number);
  parentPort.postMessage(await flooding);
}

async function watch() {
  const app = await startShorthop({ LOG_LEVEL: 'warn', QUOTA_CREATE: '', QUOTA_API: '', QUOTA_REDIRECT: '' });
  const { code } = await app.create();
  let flooded;
  const besieger = new Worker(new URL(import.meta.url), { workerData: { port: app.port, code } });
  void once(besieger, 'message').then(([statuses]) => (flooded = statuses));

  /** @type {Record<string, Promise<{ result: string, ms: number }>[]>} */
  const probes = { 'visit, kept connection': [], 'visit, new connection': [], create: [] };
  const startedAt = Date.now();
  for (let number = 8e6; !flooded && Date.now() - startedAt < 600_000; number++) {
    const [from, body] = [addressOf(number), { url: 'https://example.com/' }];
    const probe = (name, send) => probes[name].push(timed(() => resultOf(send())));
    probe('visit, kept connection', () => app.visit(code, { from }));
    probe('visit, new connection', () => app.visit(code, { from, agent: false }));
    probe('create', () => app.post('', { body, from }));
    if (megabytes(app.child.pid, 'VmHWM') > CAP_MB) throw new Error(`The service has passed ${CAP_MB} MB`);
    await sleep(50);
  }

  console.log(`Flood, in ${Math.round((Date.now() - startedAt) / 1000)} s:`, flooded);
  for (const [name, pending] of Object.entries(probes)) {
    const answers = await Promise.all(pending);
    const [p50, p99] = [0.5, 0.99].map((share) =>
      percentile(
        answers.map(({ ms }) => ms),
        share,
      ),
    );
    console.log(`${name}: p50 ${p50} ms, p99 ${p99} ms`, countsOf(answers.map(({ result }) => result)));
  }
  console.log(app.child.output, `Peak memory: ${Math.round(megabytes(app.child.pid, 'VmHWM'))} MB`);
  process.exit();
}

await (isMainThread ? watch() : besiege());
