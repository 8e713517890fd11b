import { times } from '../test/support/processes.js';
import { startSeeded } from './instance.js';
import { succeeded, timed, whole } from './measure.js';

/** Rows with a title, two tags, clicks and a date, in no order, into an instance of their own. */
async function fullRowRate(size, fsync) {
  const { app, token, stop } = await startSeeded(0, fsync);
  const dateOf = (n) => new Date(Date.UTC(2015, 0) + ((n * 618_033_989) % 2 ** 28) * 1000).toISOString();
  const rows = times(
    size,
    (n) => `https://example.org/page/${n},c${n},Page ${n},a${n % 20}|b${n % 7},${n % 999},${dateOf(n)}`,
  );
  const body = Buffer.from(`url,code,title,tags,clicks,created_at\n${rows.join('\n')}`);
  const importMs = await timed(async () => succeeded(await app.post('/import', { body, token })));
  await stop();
  return whole((size / importMs) * 1000);
}

/** The whole account in and out. */
export async function transfer({ app, codes, token, importMs, bytesPerLink, fsync }) {
  const exportRate = async (format) => {
    const download = async () => {
      const reply = await fetch(`http://127.0.0.1:${app.port}/api/v1/export?format=${format}`, {
        headers: { authorization: `Bearer ${token}` },
      });
      await reply.body.pipeTo(new WritableStream());
    };
    return whole((codes.length / (await timed(download))) * 1000);
  };
  return {
    'Import, rows a second': whole((codes.length / importMs) * 1000),
    'Import of full rows in no order': await fullRowRate(codes.length, fsync),
    'CSV export, rows a second': await exportRate('csv'),
    'JSON Lines export, rows a second': await exportRate('jsonl'),
    'Bytes of Redis a link, indexes included': whole(bytesPerLink),
  };
}
