import { writeFile } from 'node:fs/promises';
import type { InstanceJson } from '../../accounts/schemas.ts';
import { connect } from '../client/api.ts';
import { nameOf, pathOf } from '../client/link-name.ts';
import { EXIT, Failure } from '../failure.ts';
import { print } from '../output.ts';

const QUIET_ZONE = 4;
/** Black on white, whatever the terminal's own colours. */
const [INK, RESET] = ['\x1b[30;107m', '\x1b[0m'];

/** Two rows of modules to a line. The library's own terminal form has too thin a margin to scan on a dark screen. */
async function draw(text: string): Promise<void> {
  const { modules } = (await import('qrcode')).default.create(text);
  const isInside = (at: number) => at >= 0 && at < modules.size;
  const dark = (row: number, column: number) => Number(isInside(row) && isInside(column) && modules.get(row, column));
  for (let row = -QUIET_ZONE; row < modules.size + QUIET_ZONE; row += 2) {
    let line = '';
    for (let column = -QUIET_ZONE; column < modules.size + QUIET_ZONE; column++)
      line += ' ▀▄█'[dark(row, column) + 2 * dark(row + 1, column)];
    process.stdout.write(process.stdout.isTTY ? `${INK}${line}${RESET}\n` : `${line}\n`);
  }
}

export async function qr(typed: string, options: { domain?: string; output?: string; size?: number }): Promise<void> {
  const { output, size } = options;
  const format = output ? /\.(png|svg)$/.exec(output.toLowerCase())?.[1] : 'svg';
  if (!format) throw new Failure('--output: give a name that ends in .png or .svg.', EXIT.usage);
  const api = connect();
  const name = await nameOf(api, typed, options.domain);
  // Also for the terminal, as it shows that the link exists.
  const response = await api.open('GET', `${pathOf(name)}/qr`, { query: { domain: name.domain, format, size } });
  const image = Buffer.concat(await response.toArray());
  if (output) return writeFile(output, image);

  const base = new URL(`${(await api.send<InstanceJson>('GET', '/instance')).base_url}/`);
  const shortUrl = `${base.protocol}//${name.domain ?? base.host}${base.pathname}${encodeURI(name.code)}`;
  await draw(`${shortUrl}?qr`);
  print(shortUrl);
}
