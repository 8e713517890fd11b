import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHROME } from '../test/support/http.js';
import { times } from '../test/support/processes.js';
import { ms, percentile, whole } from './measure.js';

const RATE = 5000;
const [WARM_UP_SECONDS, SECONDS] = [5, 10];

/** A bare client, as Node's own would take a third of a core from the server. */
function openLane(port, onReply) {
  const lane = { socket: connect(port, '127.0.0.1').setNoDelay().setEncoding('latin1'), dueAt: 0 };
  let text = '';
  lane.socket.on('data', (chunk) => {
    text += chunk;
    const headEnd = text.indexOf('\r\n\r\n');
    if (headEnd < 0 || text.length < headEnd + 4 + Number(/content-length: (\d+)/i.exec(text)[1])) return;
    const status = Number(text.slice(9, 12));
    text = '';
    onReply(lane, status);
  });
  return lane;
}

/** 70% visits, 10% stats and 20% creates at a fixed rate. Latency runs from when a request was due, sent or not. */
export async function mix({ app, codes, token }) {
  function requestText(n) {
    const code = codes[Math.floor(codes.length ** Math.random()) - 1];
    const head = `HTTP/1.1\r\nHost: localhost\r\nUser-Agent: ${CHROME}\r\nX-Forwarded-For: 85.${n % 200}.${n % 13}.9\r\n`;
    if (n % 10 === 9) return `GET /api/v1/links/${code}/stats ${head}Authorization: Bearer ${token}\r\n\r\n`;
    if (n % 10 !== 2 && n % 10 !== 6) return `GET /${code} ${head}\r\n`;
    const body = `{"url":"https://example.org/mix/${n}"}`;
    return `POST /api/v1 ${head}Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  }

  const total = RATE * (WARM_UP_SECONDS + SECONDS);
  const start = performance.now() + 200;
  const latencies = [];
  let [sent, answered, errors] = [0, 0, 0];

  function sendWhatIsDue() {
    while (sent < total && idle.length > 0 && start + (sent * 1000) / RATE <= performance.now()) {
      const lane = idle.shift();
      lane.dueAt = start + (sent * 1000) / RATE;
      lane.socket.write(requestText(sent++));
    }
  }

  const lanes = times(256, () =>
    openLane(app.port, (lane, status) => {
      if (lane.dueAt - start >= WARM_UP_SECONDS * 1000) latencies.push(performance.now() - lane.dueAt);
      if (status >= 400) errors++;
      answered++;
      idle.push(lane);
    }),
  );
  const idle = [...lanes];
  for (const end = start + 60_000; answered < total && performance.now() < end; await sleep(1)) sendWhatIsDue();
  for (const { socket } of lanes) socket.destroy();

  const shares = Object.entries({ p50: 0.5, p95: 0.95, p99: 0.99 }).map(([name, share]) => [
    name,
    ms(percentile(latencies, share)),
  ]);
  return { ...Object.fromEntries(shares), Errors: whole(errors + total - answered) };
}
