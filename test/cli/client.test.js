import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import test from 'ava';
import jsQR from 'jsqr';
import { freePort, scratchDir, times } from '../support/processes.js';
import { ADMIN, BIN, PASSWORD, startShorthop } from '../support/shorthop.js';

const app = await startShorthop(ADMIN);
const server = `http://localhost:${app.port}`;
const url = 'https://example.org/';

/** A shell with a home of its own. */
function terminal(env) {
  const home = scratchDir();
  const run = (args, input = '', more = {}) =>
    new Promise((resolve) => {
      const options = { cwd: home, env: { HOME: home, SHORTHOP_URL: server, ...env, ...more } };
      const done = (error, out, err) => resolve({ code: error?.code ?? 0, out, err });
      execFile(process.execPath, [BIN, ...args], options, done)
        .stdin.on('error', () => {})
        .end(input);
    });
  return Object.assign(run, { home, json: async (args) => JSON.parse((await run([...args, '--json'])).out) });
}

const signedIn = async () => terminal({ SHORTHOP_TOKEN: (await app.newUser()).token });
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;

/** A server that is not Shorthop, and the requests that it got. */
async function impostor(t, answer) {
  const requests = [];
  const listener = createServer((request, response) => answer(response, requests.push(request))).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  t.teardown(() => listener.close().closeAllConnections());
  return { requests, env: { SHORTHOP_URL: `127.0.0.1:${listener.address().port}` } };
}

test.serial('an anonymous link is printed alone, and its token serves stats and delete', async (t) => {
  const run = terminal();
  const made = await run(['shorten', 'example.org/page', '--alias', 'Guest']);
  t.like(made, { code: 0, out: `${server}/Guest\n` });
  t.regex(made.err, /^Expires \d{4}-\d\d-\d\d \d\d:\d\d UTC\.\n$/);
  t.is(modeOf(run.home, '.config/shorthop/manage-tokens.tsv'), 0o600);

  await app.visit('Guest', { headers: { referer: 'https://news.example/' } });
  await app.stats({ code: 'Guest' }, await app.admin(), (stats) => stats.total_clicks === 1);
  t.regex((await run(['stats', `${server}/Guest`])).out, /Clicks 1;[^]*1 │ +██\n[^]*1 +█+ +news\.example/);
  t.is((await terminal()(['stats', 'Guest'])).code, 4);
  t.like(await run(['delete', 'guest']), { code: 0, out: 'Deleted guest\n' });
  t.is((await app.visit('Guest')).status, 410);
});

test.serial('login saves a key for that server alone, and logout revokes it', async (t) => {
  const [user, run] = [await app.newUser(), terminal({ SHORTHOP_URL: '' })];
  t.is((await run(['login', server, '--email', user.email], 'not the password\n')).code, 4);
  t.regex((await run(['login', server, '--email', user.email], `${PASSWORD}\n`)).out, /^Signed in/);
  t.is(modeOf(run.home, '.config/shorthop/logins.json'), 0o600);
  t.like(await run.json(['shorten', url]), { owner: user.id, expire_at: null });

  const elsewhere = await impostor(t, (response) => response.writeHead(302, { location: server }).end());
  t.like(await run(['list'], '', elsewhere.env), { code: 5, out: '' });
  t.deepEqual(
    elsewhere.requests.map(({ headers }) => headers.authorization),
    [undefined],
  );

  await run(['logout']);
  t.deepEqual((await app.get('/account/keys', { token: user.token })).json.items, []);
  t.is((await run(['list'])).code, 4);
});

test.serial('piped URLs give one line each, and a failure a blank one', async (t) => {
  const run = await signedIn();
  const urls = times(1100, (at) => (at === 1050 ? 'nowhere' : `${url}${at}`));
  const { code, out, err } = await run(['shorten', '--tag', 'piped'], urls.join('\r\n'));
  const printed = out.split('\n');
  t.deepEqual([code, printed.length, printed[1050]], [1, 1101, '']);
  t.regex(err, /^nowhere: This is not a web address/);
  t.is((await app.visit(printed[1099].split('/').at(-1))).location, `${url}1099`);

  t.is((await run.json(['list', '--all', '--tag', 'piped'])).length, 1099);
  t.is((await run(['delete'], printed.slice(1).join('\n'))).code, 0);
  t.regex(
    (await run(['list'])).out,
    /^SHORT URL +CLICKS +STATUS +CREATED +DESTINATION\n\S+ +0 +active +\S+ +\S+org\/0\n$/,
  );
});

test.serial('edit changes and clears fields', async (t) => {
  const run = await signedIn();
  await run(
    ['shorten', url, '-a', 'edited', '--title', 'Old', '-e', '2d', '--password', '--forward-query'],
    'secret\n',
  );
  t.regex((await run(['show', 'edited'])).out, /Title +Old\n[^]*Password +yes/);
  await run(['delete', 'edited']);
  const changes = [
    '--url',
    `${url}new`,
    '--title',
    '',
    '-e',
    'never',
    '--no-password',
    '--max-clicks',
    '9',
    '--restore',
  ];
  t.like(await run.json(['edit', 'edited', ...changes]), {
    url: `${url}new`,
    status: 'active',
    title: null,
    expire_at: null,
    has_password: false,
    max_clicks: 9,
    forward_query: true,
  });
});

test.serial('the QR code in the terminal scans, and a file is saved', async (t) => {
  await app.create({ custom_short: 'scan' });
  const run = terminal();
  const rows = (await run(['qr', 'scan'])).out.split('\n').slice(0, -2);
  const [width, height] = [rows[0].length * 4, rows.length * 8];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, at) => {
    const [x, y] = [((at >> 2) % width) >> 2, Math.floor((at >> 2) / width) >> 2];
    return (y % 2 ? '▄█' : '▀█').includes(rows[y >> 1][x]) ? 0 : 255;
  });
  t.is(jsQR(pixels, width, height).data, `${server}/scan?qr`);
  await run(['qr', 'scan', '-o', 'code.png']);
  t.is(readFileSync(join(run.home, 'code.png'), 'latin1').slice(1, 4), 'PNG');
});

test.serial('import reports rows and names its own options; export saves a private file', async (t) => {
  const run = await signedIn();
  const file = `short_url,url\na.example/in1,${url}1\nb.example/in2,${url}2\nb.example/in3,nowhere\n`;
  writeFileSync(join(run.home, 'old.csv'), file);
  t.regex((await run(['import', 'old.csv'])).err, /a\.example, b\.example\.\nUse --map/);
  const map = ['--map', 'a.example=', '--map', 'b.example='];
  t.regex((await run(['import', '--dry-run', ...map], file)).out, /^Dry run of csv: 2 would be created/);
  const imported = await run(['import', 'old.csv', ...map]);
  t.is(imported.code, 1);
  t.regex(imported.out, /^Imported csv: 2 created, 0 skipped, 1 failed\.\n[^]* 4 +This is not a web address/);

  await run(['export', '-o', 'links.jsonl']);
  t.is(modeOf(run.home, 'links.jsonl'), 0o600);
  t.like(await run.json(['import', 'links.jsonl']), { format: 'shorthop-jsonl', skipped: 2 });
  t.regex((await run(['export'])).out, /^\ufeffshort_url,code,.*\r\n.*in2.*\r\n.*in1.*\r\n$/);
});

test.serial('an export that breaks off leaves the last file as it was', async (t) => {
  const { env } = await impostor(t, (response) => response.write('half', () => response.destroy()));
  const run = terminal(env);
  writeFileSync(join(run.home, 'backup.jsonl'), 'whole');
  t.is((await run(['export', '-o', 'backup.jsonl'])).code, 5);
  t.deepEqual(readdirSync(run.home), ['backup.jsonl']);
  t.is(readFileSync(join(run.home, 'backup.jsonl'), 'utf8'), 'whole');
});

test.serial("a server's text cannot drive the terminal", async (t) => {
  const problem = JSON.stringify({ status: 400, code: 'ERR_INVALID_URL', detail: 'a\x1b]0;title\x07\x9b2J\u202eb' });
  const { env } = await impostor(t, (response) =>
    response.writeHead(400, { 'content-type': 'application/problem+json' }).end(problem),
  );
  const { out, err } = await terminal(env)(['shorten', url, '--json']);
  t.regex(out + err, /^[ -~\n]+$/);
  t.deepEqual(JSON.parse(out), JSON.parse(problem));
});

test.serial('exit codes tell the kinds of failure apart', async (t) => {
  const run = await signedIn();
  const closedPort = await freePort();
  const results = await Promise.all([
    run(['--help']),
    run(['shorten', 'ftp://example.org/']),
    run(['shorten', url, '--expire-at', '2090-02-30']),
    run(['list', '--colour']),
    run(['show', 'absent']),
    run(['export', '--instance']),
    run(['list'], '', { SHORTHOP_URL: `127.0.0.1:${closedPort}` }),
    run(['serve'], '', { PORT: 'eighty' }),
  ]);
  t.deepEqual(
    results.map(({ code }) => code),
    [0, 1, 2, 2, 3, 4, 5, 1],
  );
  t.regex(results.at(-1).err, /PORT/);
  t.notRegex(results.map(({ err }) => err).join(''), /^\s+at /m);
});

test.serial('a client command loads no package but its parser, and no server code', async (t) => {
  const run = terminal();
  await run(['shorten', url], '', { NODE_V8_COVERAGE: join(run.home, 'loaded') });
  const [file] = readdirSync(join(run.home, 'loaded'));
  const scripts = JSON.parse(readFileSync(join(run.home, 'loaded', file), 'utf8')).result.map((script) => script.url);
  const parts = scripts.flatMap((script) => /(?:node_modules|dist)\/([^/]+)/.exec(script)?.[1] ?? []);
  t.deepEqual([...new Set(parts)].sort(), ['cli', 'commander', 'platform']);
});

test.serial('a closing slash is ignored, unless a code has one', async (t) => {
  const run = await signedIn();
  const line = (code) => `${JSON.stringify({ type: 'link', code, url })}\n`;
  await run(['import'], ['slash/', 'slash', 'plain', 'v1.x/docs'].map(line).join(''));
  const deleted = await run(['delete', `${server}/slash/`, `${server}/plain/`, 'v1.x/docs']);
  t.is(deleted.out, 'Deleted slash/\nDeleted plain\nDeleted v1.x/docs\n');
  t.is((await app.visit('slash')).status, 302);
});

test.serial('editing an anonymous link says why it cannot be done', async (t) => {
  const run = terminal();
  const refused = await run(['edit', (await run(['shorten', url])).out.trim(), '--title', 'New']);
  t.is(refused.code, 4);
  t.regex(refused.err, /without an account cannot be edited/);
});
