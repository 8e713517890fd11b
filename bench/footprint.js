import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchDir } from '../test/support/processes.js';
import { startInstance } from '../test/support/shorthop.js';
import { median, printTable, timed, whole } from './measure.js';

function withDescendants(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '),
  );
  return [pid, ...children.filter(Boolean).flatMap(withDescendants)];
}

const megabytesOf = (pid) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;

/** Start-up time and memory of one worker with its private Redis and no data. Memory is read from Linux's /proc. */
export async function footprint() {
  const [starts, sizes] = [[], []];
  for (let n = 0; n < 5; n++) {
    let app;
    starts.push(await timed(async () => (app = await startInstance({ DATA_DIR: scratchDir() }, { quiet: true }))));
    await sleep(2000);
    if (process.platform === 'linux')
      sizes.push(withDescendants(app.child.pid).reduce((sum, pid) => sum + megabytesOf(pid), 0));
    await app.stop('SIGTERM');
  }
  printTable(
    'Footprint',
    ['Serving after', 'Summed PSS'],
    [[`${whole(median(starts))} ms`, sizes.length > 0 ? `${whole(median(sizes))} MB` : '']],
  );
}
