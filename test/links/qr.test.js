import test from 'ava';
import jsQR from 'jsqr';
import { PNG } from 'pngjs';
import { outcome } from '../support/http.js';
import { startShorthop } from '../support/shorthop.js';

const app = await startShorthop();
const decode = ({ data, width }) => jsQR(new Uint8ClampedArray(data), width, width)?.data;

/** Paints the horizontal strokes that the SVG is made of, four pixels to a module. */
function paint(svg) {
  const width = Number(/viewBox="0 0 (\d+)/.exec(svg)[1]) * 4;
  const data = Buffer.alloc(width * width * 4, 255);
  let [x, y] = [0, 0];
  for (const [, move, a, b] of /stroke="[^"]+" d="([^"]+)"/.exec(svg)[1].matchAll(/([Mmh])([\d.]+) ?([\d.]*)/g)) {
    if (move === 'M') [x, y] = [0, Math.floor(b)];
    if (move === 'h')
      for (let line = y * 4; line < y * 4 + 4; line++)
        data.fill('000000ff', (line * width + x * 4) * 4, (line * width + (x + Number(a)) * 4) * 4, 'hex');
    x += Number(a);
  }
  return { data, width };
}

test('every kind of QR code reads back to a URL that resolves, and a scan shows in stats', async (t) => {
  const link = await app.create({ custom_short: 'menü', forward_query: true });
  const draw = (query) => app.get(`/links/men%C3%BC/qr?${query}`);
  const read = [];
  for (const level of 'LMQH') {
    read.push(decode(paint((await draw(`error_correction=${level}`)).text)));
    read.push(
      decode(
        PNG.sync.read(
          (await draw(`format=png&size=203&error_correction=${level}&color=%23123&background=fffff0`)).bytes,
        ),
      ),
    );
  }
  t.deepEqual([...new Set(read)], [`${link.short_url}?qr`]);

  const { pathname, search } = new URL(read[0]);
  t.is((await app.send('GET', pathname + search)).location, link.url);
  await app.send('GET', pathname);
  t.like(await app.stats(link, undefined, (stats) => stats.total_clicks === 2), { qr_scans: 1 });
});

test('size and colours are as asked, within limits', async (t) => {
  const { code } = await app.create({});
  const reply = await app.get(`/links/${code}/qr?format=png&size=2048&color=ff0000&background=00ff00`);
  const png = PNG.sync.read(reply.bytes);
  t.deepEqual(
    [reply.headers['content-type'], png.width, png.height, png.data.toString('hex', 0, 4)],
    ['image/png', 2048, 2048, '00ff00ff'],
  );
  t.true(png.data.includes(Buffer.from('ff0000ffff0000ff', 'hex')));
  t.regex((await app.get(`/links/${code}/qr?size=100&color=abc`)).text, /width="100".*stroke="#aabbcc"/);
  for (const query of ['size=9999', 'color=red', 'color=fff', 'format=gif'])
    t.is(outcome(await app.get(`/links/${code}/qr?${query}`)), '400 ERR_INVALID_QUERY');
  t.is(outcome(await app.get('/links/missing/qr')), '404 ERR_NOT_FOUND');
});
