import { fileURLToPath } from 'node:url';
import { send } from '../test/support/http.js';
import { freePort, inParallel, kill, launch, times, until } from '../test/support/processes.js';
import { startRedisServer } from '../test/support/redis.js';
import { startSeeded } from './instance.js';
import { codesFile, inTurns, load, ms, printTable, whole } from './measure.js';

const LINKS = 10_000;

async function startYardstick(...args) {
  const port = await freePort();
  const child = launch(process.execPath, [fileURLToPath(new URL('yardstick.js', import.meta.url)), `${port}`, ...args]);
  await until(() => send(port, 'GET', '/x'));
  return { port, child };
}

/** Redirects and creates beside a plain Koa-and-Redis server and a constant reply. */
export async function compare(fsync) {
  const ours = await startSeeded(LINKS, fsync);
  const redis = await startRedisServer('--appendfsync', fsync);
  const [plain, constant] = [await startYardstick(redis.url), await startYardstick()];
  const create = async (n) =>
    (await send(plain.port, 'POST', '/api/v1', { body: { url: `https://example.org/${n}` } })).json.code;
  const [ourCodes, plainCodes] = [codesFile(ours.codes), codesFile(await inParallel(times(LINKS), 32, create))];
  const onOurs = (args) => () => load(ours.app.port, args).finally(ours.settle);

  const visits = await inTurns([
    onOurs(['hot', ourCodes]),
    () => load(plain.port, ['hot', plainCodes]),
    () => load(constant.port, ['hot', ourCodes]),
  ]);
  const creates = await inTurns([onOurs(['create']), () => load(plain.port, ['create'])]);
  const cells = (result) => (result ? [whole(result.rate), ms(result.p99)] : ['', '']);
  const rows = ['Shorthop', 'Plain Koa and Redis', 'Constant reply'].map((name, at) => [
    name,
    ...cells(visits[at]),
    ...cells(creates[at]),
  ]);
  printTable(`Side by side, fsync ${fsync}`, ['', 'Redirects a second', 'p99', 'Creates a second', 'p99'], rows);
  await Promise.all([ours.stop(), redis.stop(), kill(plain.child), kill(constant.child)]);
}
