import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { cli } from './cli.js';
import { compare } from './compare.js';
import { footprint } from './footprint.js';
import { history } from './history.js';
import { startSeeded } from './instance.js';
import { printTable, whole } from './measure.js';
import { mix } from './mix.js';
import { routes } from './routes.js';
import { strain } from './strain.js';
import { transfer } from './transfer.js';
import { visits } from './visits.js';

// Each gives named figures for one seeded instance. Routes come last, as theirs start sweeps in the background.
const ON_EACH_INSTANCE = { transfer, visits, mix, cli, routes };
const ALL = ['compare', 'footprint', ...Object.keys(ON_EACH_INSTANCE), 'strain', 'history'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    links: { type: 'string', multiple: true, default: ['10000', '1000000'] },
    fsync: { type: 'string', multiple: true, default: ['everysec', 'always'] },
  },
});
const chosen = positionals.length > 0 ? positionals : ALL;
const sizes = values.links.map(Number);
if (chosen.some((name) => !ALL.includes(name)) || !sizes.every((size) => size >= 10_000)) {
  console.error(`Usage: npm run bench -- [${ALL.join('] [')}] [--links 10000 or more] [--fsync everysec|always]`);
  process.exit(2);
}
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);

if (chosen.includes('compare')) for (const fsync of values.fsync) await compare(fsync);
if (chosen.includes('footprint')) await footprint();

const suites = Object.keys(ON_EACH_INSTANCE).filter((name) => chosen.includes(name));
const columns = [];
for (const size of suites.length > 0 ? sizes : []) {
  for (const fsync of values.fsync) {
    const instance = await startSeeded(size, fsync, { REGISTRATION: 'open' });
    const column = { head: `${whole(size)} links, ${fsync}` };
    for (const name of suites) column[name] = await ON_EACH_INSTANCE[name](instance);
    columns.push(column);
    await instance.stop();
  }
}
for (const name of suites) {
  const rows = Object.keys(columns[0][name]).map((figure) => [
    figure,
    ...columns.map((column) => column[name][figure]),
  ]);
  printTable(name, ['', ...columns.map(({ head }) => head)], rows);
}

if (chosen.includes('strain')) await strain(Math.max(...sizes));
if (chosen.includes('history')) await history();
process.exit();
