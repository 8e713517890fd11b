import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatClicks } from '../../dist/clicks/click.js';
import { abbreviate } from '../../dist/clicks/shorthand.js';
import { entryOf } from '../../dist/links/indexes.js';
import { createLog } from '../../dist/platform/log.js';
import { parseSettings } from '../../dist/platform/settings.js';
import { createFeatures } from '../../dist/server/features.js';
import { openStores } from '../../dist/server/stores.js';
import { CHROME } from './http.js';

/** Shorthop's own stores on an instance's Redis, for what HTTP cannot arrange, such as the past. */
export async function storesOf(t, env) {
  const stores = await openStores(parseSettings(env), await createLog('silent', false));
  t.teardown(() => stores.close());
  return createFeatures(stores);
}

let batches = 0;

/** Puts clicks in a stream as a serving process would have. Each is `{at}` and any fields of a click. */
export async function feedClicks({ streams, linkStore }, { code }, clicks, stream = 0) {
  const entry = entryOf(await linkStore.find('', code));
  const usual = {
    entry,
    kind: 'visit',
    qr: false,
    network: '192.0.2.0',
    referrerHost: '',
    destination: '',
  };
  for (let at = 0; at < clicks.length; at += 500) {
    const part = clicks.slice(at, at + 500);
    const text = part
      .map((click) =>
        formatClicks([{ ...usual, ...click, agent: abbreviate(click.userAgent ?? CHROME) }], click.at ?? Date.now()),
      )
      .join('');
    await streams.append({ stream, number: ++batches, text, clicks: part.length, dropped: 0 }, 2 ** 30);
  }
}

/** Every key that matches, on any master, each with its master. */
export async function keysIn({ masters }, pattern) {
  const lists = masters.map(async (master) => (await master.command('KEYS', pattern)).map((key) => ({ key, master })));
  return (await Promise.all(lists)).flat();
}

export async function bytesIn(redis, pattern) {
  const sizes = (await keysIn(redis, pattern)).map(({ key, master }) =>
    master.command('MEMORY', 'USAGE', key, 'SAMPLES', 0),
  );
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}
/** All that was ever written to a test's Redis, from its append-only files. */
export function everWritten({ masters }) {
  const files = masters.flatMap(({ dir }) =>
    readdirSync(dir, { recursive: true })
      .filter((name) => name.endsWith('.aof'))
      .map((name) => join(dir, name)),
  );
  return files.map((file) => readFileSync(file, 'utf8')).join('');
}
