import test from 'ava';
import { outcome } from '../support/http.js';
import { ADMIN, startShorthop } from '../support/shorthop.js';
import { clientOf, countsIn, jsonLines, lines, problemsIn } from './helpers.js';

const app = await startShorthop(ADMIN);
const me = clientOf(app, (await app.newUser()).token);
const leadsTo = async (code) => (await app.visit(code)).location;

test.serial('a Bitly row gives its link and its custom link, and counts the clicks once', async (t) => {
  const report = await me.import(
    lines(
      'Link,Custom Link,Date Created,Title,Destination URL,,Engagements Max History (1/2/2025 - 1/2/2026),Status',
      'bit.ly/4Tq7wLm,bit.ly/harbour-map,7/23/2025,Harbour,https://example.org/harbour,,"1,208",Active',
      'bit.ly/4Hid3n1,,8/1/2025,,https://example.org/hidden,,2,Hidden',
      'other.example/4Gon3ee,,8/2/2025,,https://example.org/gone,,6,Deleted',
    ),
  );
  t.is(report.format, 'bitly-csv');
  t.deepEqual(countsIn(report), [3, 1, 0]);
  t.regex(report.notes[0], /no click history/);
  t.like(await me.link('4Tq7wLm'), { title: 'Harbour', clicks: 1208, created_at: '2025-07-23T00:00:00.000Z' });
  t.like(await me.link('harbour-map'), { url: 'https://example.org/harbour', clicks: 0, expire_at: null });
  t.is(await leadsTo('4Hid3n1'), 'https://example.org/hidden');
  t.is((await app.visit('4Gon3ee')).status, 404);
});

test.serial("Bitly's older file has the month first, and its all-time clicks are the ones kept", async (t) => {
  await me.import(
    lines(
      'Bitlink,Custom Bitlink,Date Created,Title,Long URL,Clicks for date range,Clicks for all time,Status',
      'https://bit.ly/1Old3rX,,02/09/2021,Fares,https://example.org/fares,3,77,',
    ),
  );
  t.like(await me.link('1Old3rX'), { clicks: 77, created_at: '2021-02-09T00:00:00.000Z' });
});

test.serial("Shlink's CSV keeps case twins and encoded codes, and forwards queries", async (t) => {
  const report = await me.import(
    lines(
      'createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits',
      '2025-03-09T10:15:00-05:00,l.example,Qw9rT,https://l.example/Qw9rT,https://example.org/a,Ferry,"north, east|sea",31',
      '2025-03-10T10:15:00-05:00,l.example,qW9Rt,https://l.example/qW9Rt,https://example.org/b,,,0',
      '2025-03-11T10:15:00-05:00,l.example,caf%C3%A9/men%C3%BC,https://l.example/caf%C3%A9/men%C3%BC,https://example.org/c,,,0',
    ),
  );
  t.is(report.format, 'shlink-csv');
  t.like(await me.link('Qw9rT'), { tags: ['north, east', 'sea'], clicks: 31, created_at: '2025-03-09T15:15:00.000Z' });
  t.is(await leadsTo('Qw9rT?from=mail'), 'https://example.org/a?from=mail');
  t.is(await leadsTo('qW9Rt'), 'https://example.org/b');
  t.is(await leadsTo('caf%C3%A9/men%C3%BC'), 'https://example.org/c');
});

test.serial("Shlink's JSON keeps dates and limits, and says that pages are missing", async (t) => {
  const link = (shortCode, meta, more) => ({
    shortCode,
    shortUrl: `https://l.example/${shortCode}`,
    longUrl: `https://example.org/${shortCode}`,
    dateCreated: '2025-04-01T08:00:00+00:00',
    visitsSummary: { total: 5, nonBots: 4, bots: 1 },
    tags: ['a "b" {c}'],
    meta: { validSince: null, validUntil: null, maxVisits: null, ...meta },
    domain: null,
    title: null,
    forwardQuery: true,
    ...more,
  });
  const data = [
    link('sj-limit', { maxVisits: 6 }, { forwardQuery: false, hasRedirectRules: true }),
    link('sj-later', { validSince: '2090-01-01T00:00:00+01:00', validUntil: '2091-01-01T00:00:00+01:00' }),
    link('sj-over', { validUntil: '2025-05-01T00:00:00+00:00' }),
  ];
  const report = await me.import(JSON.stringify({ shortUrls: { data, pagination: { totalItems: 40 } } }, null, 2));
  t.like(report, { format: 'shlink-json', created: 3 });
  t.regex(report.notes.join('\n'), /holds 3 of the 40 links[^]*rules must be made again: 1/);
  t.like(await me.link('sj-limit'), { clicks: 5, clicks_left: 1, forward_query: false, tags: ['a "b" {c}'] });
  t.like(await me.link('sj-later'), { start_at: '2089-12-31T23:00:00.000Z', expire_at: '2090-12-31T23:00:00.000Z' });
  const statuses = [];
  for (const code of ['sj-limit', 'sj-limit', 'sj-later', 'sj-over']) statuses.push((await app.visit(code)).status);
  t.deepEqual(statuses, [302, 410, 404, 410]);
});

test.serial("Kutt's protected and banned links stay out, and pages can be joined in one file", async (t) => {
  const page = (...data) => JSON.stringify({ total: 3, limit: 2, skip: 0, data });
  const link = (address, more) => ({ address, target: `https://example.org/${address}`, password: false, ...more });
  const report = await me.import(
    lines(
      page(link('ku-open', { description: 'Open', visit_count: 8, expire_in: '2088-06-01 12:00:00' })),
      page(link('ku-secret', { password: true }), link('ku-banned', { banned: true })),
    ),
  );
  t.is(report.format, 'kutt-json');
  t.deepEqual(problemsIn(report), ['2 ERR_PASSWORD_REQUIRED', '2 ERR_FORBIDDEN']);
  t.regex(report.problems[0].detail, /^"ku-secret": /);
  t.notRegex(report.notes.join(), /other pages/);
  t.like(await me.link('ku-open'), { title: 'Open', clicks: 8, expire_at: '2088-06-01T12:00:00.000Z' });
  t.deepEqual([(await app.visit('ku-secret')).status, (await app.visit('ku-banned')).status], [404, 404]);
});

test.serial('YOURLS gives a plugin CSV, a table dump and JSON', async (t) => {
  const link_1 = { shorturl: 'http://u.example/yo3', url: 'https://example.org/3', timestamp: '2024-07-01 12:00:00' };
  const reports = [
    await me.import('source,target,hits\r\n/yo1/,https://example.org/1,14\r\n'),
    await me.import(
      lines('keyword,url,title,timestamp,ip,clicks', 'yo2,https://example.org/2,,0000-00-00 00:00:00,::1,3'),
    ),
    await me.import(JSON.stringify({ links: { link_1: { ...link_1, ip: '::1', clicks: '6' } } }), 'tz=Europe/Paris'),
  ];
  t.deepEqual(
    reports.map((report) => report.format),
    ['yourls-csv', 'yourls-csv', 'yourls-json'],
  );
  t.like(await me.link('yo1'), { clicks: 14 });
  t.like(await me.link('yo2'), { clicks: 3 });
  t.like(await me.link('yo3'), { clicks: 6, created_at: '2024-07-01T10:00:00.000Z' });
});

test.serial("Dub's CSV keeps tags and clicks, and the report names what it lacks", async (t) => {
  const report = await me.import(
    lines('Short link,Destination URL,Clicks,Tags,Leads', 'https://b.example/du1,https://example.org/d,19,"x, y",2'),
  );
  t.is(report.format, 'dub-csv');
  t.regex(report.notes.join('\n'), /passwords[^]*Not imported: "Leads"/);
  t.like(await me.link('du1'), { clicks: 19, tags: ['x', 'y'] });
});

test.serial('a list keeps each URL whole', async (t) => {
  const urls = ['https://example.org/wiki/Cork,_Ireland', 'https://example.org/?box=1,2;3|4', 'https://example.org/z'];
  const user = clientOf(app, (await app.newUser()).token);
  const report = await user.import(
    lines('# to print', urls[0], '', ` ${urls[1]} `, `"${urls[2]}"`, 'example.org/y Title'),
  );
  t.deepEqual(problemsIn(report), ['6 ERR_INVALID_FILE']);
  t.deepEqual((await user.links()).map((link) => link.url).reverse(), urls);
  t.deepEqual(countsIn(await user.import(lines('URL', ...urls))), [0, 3, 0]);
  t.deepEqual(countsIn(await user.import(lines(urls[0], 'Website', urls[2]))), [0, 2, 1]);
  t.deepEqual(countsIn(await user.import(JSON.stringify(urls))), [0, 3, 0]);
});

const SAVED_AS = {
  'semicolons, a title row and empty rows':
    '\ufeffMy links;;\r\n;;\r\nURL;Short Code;Title\r\n;;\r\nURL_;CODE;"a, b"\r\n',
  tabs: 'title\tlong_url\tslug\na, b\tURL_\tCODE',
  'a separator hint and bare returns': 'sep=|\rDestination|Alias|Name\rURL_|CODE|a, b\r',
  'spaces after commas': 'url, code, title\nURL_, CODE, "a, b" \n',
  'every cell quoted, and spare columns': '"","url","code","title",,\n"0","URL_","CODE","a, b",,\n',
  'a separator after every row': 'url,code,title\nURL_,CODE,"a, b",\n',
  'a header that repeats': 'url,code,title\nurl,code,title\nURL_,CODE,"a,\r\nb"\n',
  'short URLs': 'Short URL,Original URL,Title\nhttps://old.example/CODE/,URL_,"a, b"\n',
  'a JSON array': '[\n {"url": "URL_", "custom_short": "CODE", "title": "a, b"}\n]',
  'JSON Lines': jsonLines({ url: 'URL_', code: 'CODE', title: 'a, b' }),
};

Object.entries(SAVED_AS).forEach(([name, file], at) =>
  test.serial(`a file with ${name} reads like a clean one`, async (t) => {
    const [code, url] = [`süß-${at}`, `https://example.org/saved/${at}`];
    t.deepEqual(countsIn(await me.import(file.replace('URL_', url).replace('CODE', code))), [1, 0, 0]);
    t.like(await me.link(code), { url, title: 'a, b', expire_at: null });
  }),
);

test.serial('a code that a spreadsheet turned into a number is taken from the short URL', async (t) => {
  await me.import(lines('code,short_url,url', '42,https://old.example/0042,https://example.org/zeros'));
  t.is(await leadsTo('0042'), 'https://example.org/zeros');
});

test.serial('a bad row costs only itself, and is reported by its line', async (t) => {
  const report = await me.import(
    lines(
      'url,code,title,clicks,expires',
      'https://example.org/1,row-1,"two\nlines"',
      'https://example.org/2,row-2,"never closed',
      'https://example.org/3,row-3,"closed"',
      'https://example.org/4?a=1,2,row-4,,,',
      'https://example.org/5,row-5,,2.5',
      'https://example.org/6,row-6,,,2031-02-30',
      ',row-7',
      'https://example.org/8,api',
      'https://example.org/9,a#b',
      'https://example.org/10,row-10,5" nails',
    ),
  );
  t.deepEqual(problemsIn(report), [
    ...[4, 6, 7, 8].map((line) => `${line} ERR_INVALID_FILE`),
    '9 ERR_INVALID_URL',
    '10 ERR_ALIAS_RESERVED',
    '11 ERR_INVALID_ALIAS',
  ]);
  t.is(report.created, 3);
  t.like(await me.link('row-10'), { title: '5" nails' });
});

test.serial('rows and records that straddle the pieces of a large file are read whole', async (t) => {
  const rows = Array.from({ length: 1500 }, (_, at) => ({
    url: `https://example.org/${at}`,
    title: `é\r\n"${'€'.repeat(at % 90)}`,
  }));
  const csv = rows.map(({ url, title }) => `${url},"${title.replace('"', '""')}"\r\n`).join('');
  const fromCsv = await me.import(`url,title\r\n${csv}nowhere,\r\n`, 'dry_run=true');
  t.like(fromCsv, { created: 1500, failed: 1 });
  t.is(fromCsv.problems[0].line, 3002);
  const fromJson = await me.import(JSON.stringify([...rows, { url: 'nowhere' }], null, 1), 'dry_run=true');
  t.like(fromJson, { created: 1500, failed: 1 });
  t.is(fromJson.problems[0].line, 6002);
});

test.serial('dates follow the order that the file shows, and an unclear one is refused', async (t) => {
  const file = (code, ...dates) =>
    lines('url,code,created', ...dates.map((date, at) => `https://example.org/,${code}${at},${date}`));
  await me.import(file('shown', '03/04/2024', '25/04/2024'));
  t.like(await me.link('shown0'), { created_at: '2024-04-03T00:00:00.000Z' });

  const unclear = await me.send(file('asked', '03/04/2024'));
  t.like(unclear.json, { code: 'ERR_INVALID_FILE', field: 'date_order' });
  t.regex(unclear.json.detail, /"03\/04\/2024" on line 2/);
  t.is(outcome(await me.send(file('mixed', '13/04/2024', '04/13/2024'))), '400 ERR_INVALID_FILE');
  await me.import(file('asked', '03/04/2024'), 'date_order=mdy');
  t.like(await me.link('asked0'), { created_at: '2024-03-04T00:00:00.000Z' });
});

test.serial('no way of writing "no expiry" gives a link one', async (t) => {
  const blanks = [
    '',
    '0',
    'never',
    'NULL',
    'n/a',
    '0000-00-00 00:00:00',
    '1970-01-01T00:00:00Z',
    '9999-12-31 23:59:59',
  ];
  const user = clientOf(app, (await app.newUser()).token);
  await user.import(lines('url,expires_at', ...blanks.map((blank, at) => `https://example.org/${at},${blank}`)));
  t.deepEqual(
    (await user.links()).map((link) => link.expire_at),
    blanks.map(() => null),
  );
});

const UNREADABLE = {
  'an empty file': ['\n\n', /empty/],
  'UTF-16': [Buffer.from('\ufeffurl\nhttps://example.org/', 'utf16le'), /not UTF-8/],
  'Latin-1': [Buffer.from('url,code\nhttps://example.org/,süß', 'latin1'), /not UTF-8/],
  'a table with no destination': ['who,what\na,b\n', /No column of destinations/],
  'a table with no header': ['https://example.org/1,one\nhttps://example.org/2,two\n', /header row/],
  'two destination columns': ['url,URL\nhttps://example.org/1,https://example.org/2\n', /two columns/],
  'JSON that breaks off': ['{"data":[{"url":"https://example.org/cut"},{"url":', /breaks off/],
  'JSON with no links': ['{"error":"Unauthorized"}', /no links/],
  'deep JSON': ['[{"a":'.repeat(50_000), /nested/],
};

for (const [name, [file, cause]] of Object.entries(UNREADABLE)) {
  test.serial(`${name} is refused, with the cause`, async (t) => {
    const reply = await me.send(file);
    t.is(outcome(reply), '400 ERR_INVALID_FILE');
    t.regex(reply.json.detail, cause);
  });
}

test.serial('a code with a dot before a slash is kept whole, or reported where it could be a short URL', async (t) => {
  const url = 'https://example.org/dotted';
  const rows = ['node.js/a,', '/node.js/b,', 'node.js/c,old.example', 'old.example/d,old.example'];
  const report = await me.import(lines('code,domain,url', ...rows.map((row) => `${row},${url}`)));
  t.deepEqual(problemsIn(report), ['2 ERR_INVALID_FILE']);
  t.regex(report.problems[0].detail, /could be a code or a short URL/);
  await me.import(lines('code,url', `bit.ly/e,${url}`));
  for (const code of ['node.js/b', 'node.js/c', 'd', 'e']) t.is(await leadsTo(code), url, code);
  t.is((await app.visit('a')).status, 404);
});

test.serial('rows with no code are the same link only if they say all the same', async (t) => {
  const rows = ['10,2024-01-01,', '32,2024-01-01,', '10,2025-01-01,', '10,2024-01-01,301', '10,2024-01-01,'];
  const file = lines('clicks,created_at,redirect_status,url', ...rows.map((row) => `${row},https://example.org/same`));
  t.deepEqual(countsIn(await me.import(file)), [4, 1, 0]);
  t.deepEqual(countsIn(await me.import(file)), [0, 5, 0]);
});

test.serial('a list says where its lines may be the rows of a table', async (t) => {
  const report = await me.import(
    lines('https://example.org/l1,code', 'https://example.org/l2', 'https://example.org/l3,'),
  );
  t.deepEqual(problemsIn(report), ['3 ERR_INVALID_FILE']);
  t.regex(report.notes.join(), /read as one URL/);
});

test.serial('an expiry that could be a year is not taken for hours', async (t) => {
  t.regex((await me.import(lines('url,expiry', 'https://example.org/y,2030'))).problems[0].detail, /hours or a date/);
});

test.serial('joined tables are read if their headers agree, and refused whole if not', async (t) => {
  const first = lines('url,code,title', 'https://example.org/1,joined1,One');
  for (const header of ['url,code,password', 'Long URL,code,password', 'code,url', 'url;code;password', 'url,notes']) {
    const reply = await me.send(first + lines(header, 'https://example.org/2,joined2,hunter2'));
    t.regex(reply.json.detail, /^Line 3 starts a second table/, header);
  }
  const listThenTable = lines('url', 'https://example.org/1', 'url,notes', 'https://example.org/2,hunter2');
  t.is(outcome(await me.send(listThenTable)), '400 ERR_INVALID_FILE');
  t.is((await app.visit('joined1')).status, 404);

  const second = lines(
    '\ufeffURL,Code,Title,',
    'https://example.org/2,joined2,Two',
    ',joined3,Website',
    'Website,,',
    ',start,Website',
    'link,joined4',
  );
  const report = await me.import(first + second);
  t.deepEqual(
    [countsIn(report), problemsIn(report)],
    [[2, 0, 4], [5, 6, 7, 8].map((line) => `${line} ERR_INVALID_URL`)],
  );
});

test.serial("Bitly's exports of two days can be joined", async (t) => {
  const exportOf = (day) =>
    lines(
      `Link,Custom Link,Destination URL,Engagements Max History (1/${day}/2026)`,
      `bit.ly/day${day},,example.org,3`,
    );
  t.deepEqual(countsIn(await me.import(exportOf(1) + exportOf(2))), [2, 0, 0]);
});

test.serial('the row in which an export was cut short stays out', async (t) => {
  const owner = clientOf(app, (await app.newUser()).token);
  await app.create({ url: 'https://example.org/secret', password: 'hunter2', custom_short: 'uncut' }, owner.token);
  const whole = (await owner.export()).replaceAll('uncut', 'cut');
  for (const end of [whole.indexOf('cret'), whole.indexOf(',true')])
    t.regex((await me.import(whole.slice(0, end))).problems[0].detail, /ends in the middle/);
  t.is((await app.visit('cut')).status, 404);
  t.is((await me.import('url,code,title\nhttps://example.org/typed,typed')).created, 1);
});

test.serial('columns are known by their other names', async (t) => {
  await me.import(lines('Link,Redirects to', 'https://old.example/named1,https://example.org/1'));
  t.is(await leadsTo('named1'), 'https://example.org/1');
  t.regex(
    (await me.send(lines('Link,Original', 'example.org/de,example.org/en'))).json.detail,
    /^Either "link" or "Original"/,
  );
  await me.import(lines('code,website,lat,long', 'shop,example.org/shop,52.5,13.4'));
  await me.import(lines('code,target,source', 'spring,example.org/spring,newsletter'));
  t.deepEqual(
    [await leadsTo('shop'), await leadsTo('spring')],
    ['https://example.org/shop', 'https://example.org/spring'],
  );
  await me.import(lines('source,target,code', '/named2,https://example.org/2,301'));
  t.like(await app.visit('named2'), { status: 301, location: 'https://example.org/2' });
  const report = await me.import(
    lines(
      'url,code,Passwort,status',
      'example.org/3,named3,hunter2,',
      'example.org/4,named4,,Private',
      'example.org/6,named6,,Unprotected',
    ),
  );
  t.deepEqual([(await app.visit('named3')).status, problemsIn(report)], [401, ['3 ERR_FORBIDDEN']]);
  t.deepEqual(problemsIn(await me.import(lines('url', 'https://example.org/5, named5'))), ['2 ERR_INVALID_FILE']);
});
