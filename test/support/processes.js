import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const children = new Set();
let scratch;

function cleanUp() {
  for (const child of children) signal(child, 'SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

/** A new folder that goes when this process ends, as does everything that `launch` started. */
export function scratchDir() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), 'shorthop-'));
    process.on('exit', cleanUp);
    for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => process.exit(1));
  }
  return mkdtempSync(join(scratch, 'd'));
}

/** Starts a program in a process group of its own. What it prints collects in `child.output`. */
export function launch(command, args, { env = {}, cwd = scratchDir(), quiet = false } = {}) {
  const stdio = ['ignore', quiet ? 'ignore' : 'pipe', 'pipe'];
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
    detached: true,
    stdio,
  });
  child.output = '';
  for (const stream of [child.stdout, child.stderr])
    stream
      ?.setEncoding('utf8')
      .on('data', (text) => (child.output += text))
      .unref();
  child.ended = once(child, 'exit').then(([code]) => code);
  child.unref();
  children.add(child);
  return child;
}

/** Signals a launched program and all that it started. */
export function signal(child, name) {
  try {
    process.kill(-child.pid, name);
  } catch {
    // It has ended already.
  }
}

export function exitCode(child) {
  child.ref();
  return child.ended;
}

export async function kill(child, name = 'SIGKILL') {
  signal(child, name);
  const code = await exitCode(child);
  if (name === 'SIGKILL') children.delete(child);
  return code;
}

/** From below the range that outgoing connections use, so that it is still free when a restarted program wants it. */
export async function freePort() {
  for (;;) {
    const port = 10_000 + Math.floor(Math.random() * 20_000);
    // Held until this process ends, so that a test file running beside it does not pick the same number.
    const claim = createSocket('udp4').bind(port, '127.0.0.1').unref();
    if (!(await once(claim, 'listening').catch(() => false))) continue;
    const probe = createServer().listen(port, '127.0.0.1');
    if (await once(probe, 'listening').catch(() => false)) return new Promise((done) => probe.close(() => done(port)));
  }
}

/** Polls until `probe` gives something truthy, and gives that. */
export async function until(probe, seconds = 20) {
  let failure;
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(40)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      failure = error;
    }
  }
  throw new Error(`Not within ${seconds} s: ${probe}`, { cause: failure });
}

export async function inParallel(items, width, work) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let at = next++; at < items.length; at = next++) results[at] = await work(items[at], at);
  };
  await Promise.all(Array.from({ length: width }, lane));
  return results;
}

export const times = (count, make = (at) => at) => Array.from({ length: count }, (_, at) => make(at));
