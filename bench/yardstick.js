// What Shorthop is compared with. `constant` is the ceiling for node:http; `plain` is a shortener as one is commonly
// written on Koa and Redis, with a quota and a click count and no other check.
import { createServer } from 'node:http';
import Router from '@koa/router';
import Koa from 'koa';
import bodyParser from 'koa-bodyparser';
import { nanoid } from 'nanoid';
import { createClient } from 'redis';

async function plain(url) {
  const redis = await createClient({ url, commandOptions: { timeout: undefined } }).connect();
  const router = new Router()
    .post('/api/v1', bodyParser(), async (ctx) => {
      const code = nanoid(7);
      await redis.incr(`quota:${ctx.ip}`);
      await redis.set(`link:${code}`, new URL(ctx.request.body.url).href, { NX: true, EX: 86_400 });
      ctx.status = 201;
      ctx.body = { code };
    })
    .get('/:code', async (ctx) => {
      await redis.incr(`quota:${ctx.ip}`);
      const destination = await redis.get(`link:${ctx.params.code}`);
      if (!destination) return;
      await redis.incr(`clicks:${ctx.params.code}`);
      ctx.redirect(destination);
    });
  return new Koa()
    .use(router.routes())
    .on('error', () => {})
    .callback();
}

const constant = (_, response) =>
  response.writeHead(302, { location: 'https://example.org/', 'content-length': 0 }).end();

const [port, redisUrl] = process.argv.slice(2);
createServer(redisUrl ? await plain(redisUrl) : constant).listen(Number(port), '127.0.0.1');
