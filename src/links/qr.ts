import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import type { BitMatrix } from 'qrcode';
import { z } from 'zod';
import { Problem } from '../platform/problem.ts';
import { createTurns } from '../platform/turns.ts';
import { linkQuery } from './schemas.ts';

const QUIET_ZONE = 4;

const colour = (fallback: string) =>
  z
    .string()
    .regex(/^#?([\da-f]{3}){1,2}$/i, 'give a hex colour such as 1a2b3c')
    .transform((hex) =>
      hex
        .replace('#', '')
        .replace(/^(.)(.)(.)$/, '$1$1$2$2$3$3')
        .toLowerCase(),
    )
    .default(fallback);

export const qrQuery = linkQuery
  .extend({
    format: z.enum(['svg', 'png']).default('svg'),
    size: z.coerce.number().int().min(64).max(2048).default(512).describe('Width and height in pixels'),
    color: colour('000000'),
    background: colour('ffffff'),
    error_correction: z.enum(['L', 'M', 'Q', 'H']).default('M'),
  })
  .refine((query) => query.color !== query.background, {
    path: ['color'],
    error: 'choose one that differs from the background',
  });

type QrOptions = z.output<typeof qrQuery>;

function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.alloc(data.length + 12);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4);
  data.copy(chunk, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

// The library paints four bytes a pixel on the event loop, 45 ms for a small image. At one bit a pixel, with each row
// of modules drawn once, the largest takes about a millisecond, so a flood of them cannot hold up redirects.
async function drawPng(modules: BitMatrix, { size, color, background }: QrOptions): Promise<Buffer> {
  const scale = Math.floor(size / (modules.size + 2 * QUIET_ZONE));
  if (scale === 0)
    throw new Problem('ERR_INVALID_QUERY', `size: this code needs at least ${modules.size + 2 * QUIET_ZONE} pixels.`, {
      field: 'size',
    });
  const margin = (size - scale * modules.size) >> 1;
  // Each line starts with a filter byte.
  const stride = 1 + Math.ceil(size / 8);
  const pixels = Buffer.alloc(stride * size);
  for (let row = 0; row < modules.size; row++) {
    const start = (margin + row * scale) * stride;
    for (let x = margin; x < margin + modules.size * scale; x++) {
      if (modules.get(row, Math.floor((x - margin) / scale))) pixels[start + 1 + (x >> 3)]! |= 0x80 >> (x & 7);
    }
    for (let line = 1; line < scale; line++) pixels.copy(pixels, start + line * stride, start, start + stride);
  }

  const oneBitPalette = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 0, 0, 0]);
  oneBitPalette.writeUInt32BE(size, 0);
  oneBitPalette.writeUInt32BE(size, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', oneBitPalette),
    pngChunk('PLTE', Buffer.from(background + color, 'hex')),
    pngChunk('IDAT', await promisify(deflate)(pixels, { level: 3 })),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

// One a turn of the event loop, so that visits are answered in between.
const inTurn = createTurns(500);

export async function drawQrCode(text: string, options: QrOptions): Promise<string | Buffer> {
  const { default: qrcode } = await import('qrcode');
  await inTurn('', () => nextTurn());
  const { format, size, color, background, error_correction: errorCorrectionLevel } = options;
  // The smallest capacity in bytes, at level H.
  if (text.length > 1273) throw new Problem('ERR_INVALID_QUERY', 'This short URL is too long for a QR code.');
  if (format === 'png') return drawPng(qrcode.create(text, { errorCorrectionLevel }).modules, options);
  return qrcode.toString(text, {
    type: 'svg',
    width: size,
    margin: QUIET_ZONE,
    errorCorrectionLevel,
    color: { dark: color, light: background },
  });
}
