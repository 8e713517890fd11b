import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { scratchDir } from '../support/processes.js';
import { startShorthop } from '../support/shorthop.js';

/** NODE_OPTIONS under which a process lists the modules that it imports, and a reader of that list. */
function traceImports() {
  const [list, hooks, preload] = ['list', 'hooks.mjs', 'preload.mjs'].map((name) => join(scratchDir(), name));
  writeFileSync(
    hooks,
    `import { appendFileSync } from 'node:fs';
     export const load = (url, context, next) => (appendFileSync(${JSON.stringify(list)}, url + '\\n'), next(url, context));`,
  );
  writeFileSync(preload, `import { register } from 'node:module'; register('${pathToFileURL(hooks)}');`);
  return { NODE_OPTIONS: `--import=${pathToFileURL(preload)}`, imported: () => readFileSync(list, 'utf8') };
}

test('the API, a redirector and a worker each do their own part, and the redirector loads none of the API', async (t) => {
  const { NODE_OPTIONS, imported } = traceImports();
  const api = await startShorthop({ ROLES: 'api' }, t);
  const redirector = await api.another({ ROLES: 'redirector', NODE_OPTIONS });
  const link = await api.create();

  t.is((await api.visit(link.code)).status, 404);
  t.is((await redirector.visit(link.code)).location, link.url);
  t.is((await redirector.post('', { body: { url: link.url } })).status, 404);
  t.regex(imported(), /redirect\/fast-path/);
  t.notRegex(
    imported(),
    /dist\/(server\/api|accounts|transfer|links\/routes)|modules\/(jose|openid-client|qrcode|@koa)/,
  );
  t.is((await api.stats(link)).total_clicks, 0);

  const worker = await api.another({ ROLES: 'worker' });
  t.is((await worker.visit(link.code)).status, 404);
  t.is((await api.stats(link, undefined, (stats) => stats.total_clicks > 0)).total_clicks, 1);
});
