import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { html } from '../platform/http/page.ts';
import type { Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';

const ASSETS = '/app/assets/';
const SUFFIXES: Record<string, string> = { br: '.br', gzip: '.gz' };

const POLICY = [
  "default-src 'none'",
  ...['script-src', 'style-src', 'img-src', 'connect-src', 'base-uri'].map((directive) => `${directive} 'self'`),
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** The built app, which is small enough to hold. Every address in it is relative to the page's `<base>`. */
async function readBuild(basePath: string) {
  const root = new URL('../assets/web/', import.meta.url);
  const folder = new URL(`.${ASSETS}`, root);
  const names = await readdir(folder);
  const page = await readFile(new URL('index.html', root), 'utf8');
  return {
    page: page.replace(/<base [^>]*>/, () => html`<base href="${basePath}/" />`.markup),
    icon: names.find((name) => /^icon-.*\.svg$/.test(name))!,
    files: new Map(
      await Promise.all(names.map(async (name) => [name, await readFile(new URL(name, folder))] as const)),
    ),
  };
}

function sendAsset(ctx: Context, files: Map<string, Buffer>, name: string, caching: string): void {
  if (!files.has(name)) throw new Problem('ERR_NOT_FOUND', 'There is no such file.');
  // Browsers name gzip first, though Brotli is smaller.
  const encoding = Object.keys(SUFFIXES).find((kind) => ctx.acceptsEncodings(kind) && files.has(name + SUFFIXES[kind]));
  if (encoding) ctx.set('Content-Encoding', encoding);
  ctx.vary('Accept-Encoding');
  ctx.set('Cache-Control', caching);
  ctx.type = extname(name);
  ctx.body = files.get(encoding ? name + SUFFIXES[encoding] : name);
}

/** Serves `/`, `/app`, `/app/…` and `/favicon.ico`. */
export function createWebApp({ basePath }: Settings): (ctx: Context) => Promise<void> {
  let build: Awaited<ReturnType<typeof readBuild>> | undefined;

  return async (ctx) => {
    const { page, icon, files } = (build ??= await readBuild(basePath));
    if (ctx.path === '/favicon.ico') return sendAsset(ctx, files, icon, 'public, max-age=86400');
    if (ctx.path.startsWith(ASSETS))
      return sendAsset(ctx, files, ctx.path.slice(ASSETS.length), 'public, max-age=31536000, immutable');
    ctx.set('Content-Security-Policy', POLICY);
    ctx.set('Cache-Control', 'no-cache');
    ctx.type = 'html';
    ctx.body = page;
  };
}
