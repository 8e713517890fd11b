import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { scratchDir } from '../test/support/processes.js';

const SCRIPT = fileURLToPath(new URL('load.lua', import.meta.url));

export const run = promisify(execFile);
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => percentile(values, 0.5);
export const whole = (value) => Math.round(value).toLocaleString('en');
export const ms = (value) => `${value.toFixed(1)} ms`;

export function codesFile(codes) {
  const file = join(scratchDir(), 'codes.txt');
  writeFileSync(file, codes.join('\n'));
  return file;
}

/** One run of wrk against loopback. Fails on any error, and on a refusal unless those are what is measured. */
export async function load(port, args, { connections = 64, seconds = 3, refusals = false } = {}) {
  const { stdout } = await run('wrk', [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '-s',
    SCRIPT,
    `http://127.0.0.1:${port}`,
    '--',
    ...args,
  ]);
  const result = JSON.parse(stdout.trim().split('\n').at(-1));
  if (result.broken || (result.refused && !refusals)) throw new Error(`Errors under load: ${stdout}`);
  return result;
}

/** Runs each load in turn, round after round, and gives the median rate and p99 of each. The first round warms up. */
export async function inTurns(loads, rounds = 3) {
  const runs = loads.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [at, measure] of loads.entries()) runs[at].push(await measure());
  return runs.map(([, ...kept]) => ({
    rate: median(kept.map(({ rate }) => rate)),
    p99: median(kept.map(({ p99 }) => p99)),
  }));
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function succeeded(reply) {
  if (reply.status >= 400) throw new Error(`${reply.status}: ${reply.text}`);
  return reply;
}

export function printTable(title, head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
