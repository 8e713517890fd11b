import { createReadStream } from 'node:fs';
import type { Context, Route } from '../platform/http/route.ts';
import { packageVersion } from '../platform/version.ts';
import { openApiDocument } from './openapi.ts';

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; frame-ancestors 'none'";

const PAGE = `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Shorthop API</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="docs/swagger-ui.css"></head>
<body><div id="docs"></div><script src="docs/swagger-ui-bundle.js"></script><script src="docs/start.js"></script></body>
</html>`;

// The default validator would send the document to another host.
const START = "SwaggerUIBundle({ url: 'openapi.json', dom_id: '#docs', validatorUrl: null });";

/** The OpenAPI document and a page for it that needs no other host, each by its path. */
export function apiDocs(routes: Route[], basePath: string): Record<string, (ctx: Context) => void> {
  let document: string | undefined;
  const reply = (type: string, body: () => unknown) => (ctx: Context) => {
    ctx.set('Content-Security-Policy', POLICY);
    ctx.type = type;
    ctx.body = body();
  };
  const asset = (name: string) => () => createReadStream(new URL(`../assets/docs/${name}`, import.meta.url));

  return {
    '/api/openapi.json': reply(
      'json',
      () => (document ??= JSON.stringify(openApiDocument(routes, basePath || '/', packageVersion()))),
    ),
    '/api/docs': reply('html', () => PAGE.replace(/"docs\//g, `"${basePath}/api/docs/`)),
    '/api/docs/start.js': reply('js', () => START.replace('openapi.json', `${basePath}/api/openapi.json`)),
    '/api/docs/swagger-ui.css': reply('css', asset('swagger-ui.css')),
    '/api/docs/swagger-ui-bundle.js': reply('js', asset('swagger-ui-bundle.js')),
  };
}
