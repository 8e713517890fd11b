import test from 'ava';
import jsQR from 'jsqr';
import { PNG } from 'pngjs';
import { launchBrowser, openTab, startDestination, startSite } from '../support/browser.js';
import { startProvider } from '../support/oidc.js';
import { times, until } from '../support/processes.js';
import { ADMIN, PASSWORD } from '../support/shorthop.js';

const [browser, destination] = await Promise.all([launchBrowser(), startDestination()]);
const app = await startSite(async (base) => ({
  ...ADMIN,
  ...(await startProvider(`${base}/api/v1/account/oidc/callback`)).env,
  REGISTRATION: 'open',
  ALLOW_PRIVATE_DESTINATIONS: 'true',
  REPORT_AUTO_BLOCK_THRESHOLD: '1',
  QUOTA_CREATE: '10/30m',
}));
test.after.always(() => browser.close());

const tab = (t, options) => openTab(t, browser, app, { visits: [destination], ...options });
const read = async (code, token) => (await app.get(`/links/${code}`, { token })).json;
const figure = (page, name) =>
  page
    .locator('.figures > *', { has: page.getByText(name, { exact: true }) })
    .locator('strong')
    .textContent();

async function signIn(page, email, password = PASSWORD) {
  await page.field('E-mail address').fill(email);
  await page.field('Password').fill(password);
  await page.keyboard.press('Enter');
}

test.serial('a stranger shortens a URL, visits it, reads its stats and deletes it', async (t) => {
  const page = await tab(t, { timezoneId: 'Asia/Tokyo' });
  await page.goto(app.base);
  await page.see('10 of 10 links left.');
  await page.field('Long URL').fill('ftp://example.com/file');
  await page.keyboard.press('Enter');
  t.regex(await page.errorOf('Long URL'), /http/);
  await page.field('Long URL').fill(`${destination}/guide`);
  await page.field('Alias').fill('café');
  await page.field('Expires').selectOption('In 7 days');
  await page.button('Shorten').click();
  await page.see('Expires in 7 days, on ');
  await page.see('9 of 10 links left. Resets in 30 minutes.');

  await page.button('Copy link').first().click();
  await page.see('Copied');
  const shortUrl = await page.evaluate(() => navigator.clipboard.readText());
  t.is(shortUrl, `${app.base}/caf%C3%A9`);

  await page.button('QR code').click();
  await page.button('Download').click();
  await page.see('This link expires in 7 days');
  const image = PNG.sync.read((await page.downloadOf(() => page.confirm('Download anyway'))).bytes);
  t.is(jsQR(image.data, image.width, image.height).data, `${shortUrl}?qr`);

  await page.goto(shortUrl);
  await page.see('Arrived at /guide');
  await app.visit('caf%C3%A9', { headers: { 'user-agent': 'Googlebot/2.1' } });
  await app.stats({ code: 'café' }, await app.admin(), (stats) => stats.total_clicks + stats.bot_clicks >= 2);

  await page.goto('');
  await page.mouse.move(0, 0);
  await page.getByRole('link', { name: /click/ }).press('Enter');
  t.deepEqual([await figure(page, 'Clicks'), await figure(page, 'Bots')], ['1', '1']);
  await page.see('your time zone, Asia/Tokyo');
  t.is(await page.link('IP Geolocation by DB-IP').getAttribute('href'), 'https://db-ip.com');
  await page.getByRole('group', { name: /Chart/ }).press('ArrowLeft');
  t.regex(await page.locator('.chart-tip').textContent(), /^1 click /);
  t.regex((await page.downloadOf(() => page.button('CSV').click())).text, /^browsers,Chrome,1,UTC\r$/m);
  await page.field('Range').selectOption('Custom range');
  await page.field('First day').fill('2020-01-01');
  await page.field('Last day').fill('2020-01-31');
  await page.see('No clicks in this range');
  t.deepEqual([await figure(page, 'Clicks'), await figure(page, 'Total clicks')], ['0', '1']);

  await page.goBack();
  await page.choose('café', 'Delete');
  await page.confirm('Delete link');
  t.is(await page.getByText('Your links').count(), 0);
  t.is((await app.visit('caf%C3%A9')).status, 410);
});

test.serial('a user signs in, edits a link, deletes it, undoes that and signs out', async (t) => {
  const { email, token } = await app.newUser();
  const expire_at = new Date(Date.now() + 86_400_000).toISOString();
  await app.create({ custom_short: 'notes', expire_at, tags: ['a, b'] }, token);
  const page = await tab(t, { token: 'a stale session' });
  await page.goto('app');
  await signIn(page, email, 'not the password');
  await page.see('password is wrong');
  await signIn(page, email);

  await page.choose('notes', 'Edit');
  await page.field('Destination').fill('javascript:alert(1)');
  await page.button('Save changes').click();
  t.regex(await page.errorOf('Destination'), /http/);
  await page.field('Destination').fill('https://example.org/new');
  await page.field('Tags').fill('work');
  await page.confirm('Save changes');
  await page.see('example.org/new');
  t.like(await read('notes', token), { url: 'https://example.org/new', tags: ['a, b', 'work'], expire_at });

  await page.button('Actions for notes').press('Enter');
  await page.getByRole('menuitem', { name: 'Delete' }).press('Enter');
  await page.see('No links yet');
  t.is((await app.visit('notes')).status, 410);
  await page.keyboard.press('Enter');
  await page.see('example.org/new');
  t.like(await read('notes', token), { status: 'active', expire_at, clicks: 0 });

  t.deepEqual(await page.evaluate(() => [document.cookie, localStorage.length]), ['', 0]);
  await page.button(`Signed in as ${email}`).click();
  await page.getByRole('menuitem').click();
  await page.button('Sign in').waitFor();
  t.deepEqual(await page.context().cookies(), []);
});

test.serial('once the session has gone, a new link is refused and not made without an owner', async (t) => {
  const page = await tab(t, { token: (await app.newUser()).token });
  await page.goto('app');
  await page.button('New link').click();
  await page.field('Destination').fill('https://example.org/');
  await page.field('Alias').fill('orphan');
  await page.field('Expires').selectOption('In 30 days');
  await page.context().clearCookies();
  await page.button('Create link').click();
  await page.see('You have been signed out');
  t.is((await app.visit('orphan')).status, 404);
});

test.serial('a link is made with every option, and saving it untouched changes nothing', async (t) => {
  const { token } = await app.newUser();
  await app.post('/admin/domains', { body: { host: 'links.example.org' }, token: await app.admin() });
  const page = await tab(t, { token, timezoneId: 'Europe/Berlin' });
  await page.goto('app');
  await page.button('New link').click();
  for (const group of await page.locator('summary').all()) await group.click();
  await page.field('Domain').selectOption('links.example.org');
  await page.field('Expires').selectOption('On a date…');
  await page.field('Redirect type').selectOption('308');
  await page.button('Add a rule').click();
  await page.field('Send to').fill('example.com/a');
  await page.button('Split with another destination').click();
  const typed = {
    Destination: 'example.com/all',
    Alias: 'all',
    Title: 'Everything',
    Tags: 'one, two',
    'Expiry date': '2099-07-01T12:00',
    Starts: '2099-01-01T12:00',
    'Click limit': '5',
    Password: 'open sesame',
    'Fallback URL': 'example.com/over',
    Countries: 'de, Austria',
    Languages: 'de',
    'Send to (2)': 'example.com/b',
  };
  for (const [label, text] of Object.entries(typed)) await page.field(label).fill(text);
  for (const label of ['Phone', 'iOS', 'Forward the query', 'Public stats'])
    await page.getByRole('checkbox', { name: label }).check();
  await page.getByText('Targeting and A/B splits').click();
  await page.button('Create link').click();
  t.is(await page.errorOf('Countries'), 'Give an ISO 3166 country code such as DE or GB.');
  await page.field('Countries').fill('de, at');
  await page.confirm('Create link');

  const { expiry: _hoursLeft, ...made } = await read('all?domain=links.example.org', token);
  const split = ['a', 'b'].map((name) => ({ url: `https://example.com/${name}`, weight: 1 }));
  t.like(made, {
    url: 'https://example.com/all',
    title: 'Everything',
    tags: ['one', 'two'],
    expire_at: '2099-07-01T10:00:00.000Z',
    start_at: '2099-01-01T11:00:00.000Z',
    max_clicks: 5,
    has_password: true,
    expired_url: 'https://example.com/over',
    redirect_status: 308,
    forward_query: true,
    public_stats: true,
    rules: [{ device: ['mobile'], os: ['ios'], country: ['DE', 'AT'], language: ['de'], split }],
  });
  await page.choose('all', 'Stats');
  await page.button('Edit').click();
  await page.confirm('Save changes');
  t.like(await read('all?domain=links.example.org', token), made);
});

test.serial('links are paged, filtered and changed in bulk, and an undo leaves an expired one expired', async (t) => {
  const { token } = await app.newUser();
  await app.create({ custom_short: 'item-over', expiry: 1e-7 }, token);
  await app.post('/bulk', {
    body: { links: times(30, (at) => ({ url: 'https://example.com/', custom_short: `item-${at}` })) },
    token,
  });
  const page = await tab(t, { token });
  const showsRows = (count) => until(async () => (await page.locator('.link-row').count()) === count);
  await page.goto('app');
  await showsRows(25);
  await page.button('Next').click();
  await showsRows(6);
  await page.choose('item-0', 'Stats');
  await page.see('Unique visitors');
  await page.goBack();
  await showsRows(6);
  await page.field('Search links').fill('item-2');
  await showsRows(11);

  await page.field('Select all').check();
  await page.button('Tag').click();
  await page.field('Tags to add').fill('twenties');
  await page.confirm('Change tags');
  await page.field('Search links').fill('');
  await showsRows(25);
  await page.button('twenties').first().click();
  await showsRows(11);
  await page.field('Status').selectOption('Expired');
  await page.button('Clear filters').click();
  await page.field('Status').selectOption('Expired');
  await showsRows(1);

  await page.field('Select item-over').check();
  await page.button('Delete').click();
  await page.button('Undo').click();
  await page.see('Restored');
  t.is((await read('item-over', token)).status, 'expired');
  await page.choose('item-over', 'Refresh');
  t.false(await page.field('Expires').evaluate((select) => select.checkValidity()));
  await page.field('Expires').selectOption('In 1 hour');
  await page.confirm('Refresh');
  t.is(Math.round((await read('item-over', token)).expiry * 60), 60);
});

test.serial('a file is previewed, imported and exported', async (t) => {
  const { token } = await app.newUser();
  const page = await tab(t, { token });
  await page.goto('app/transfer');
  const csv = [
    'short_url,url,created_at',
    'https://one.example.com/spring,https://example.com/spring,01/02/2020',
    'https://two.example.com/summer,https://example.com/summer,03/04/2020',
    'https://two.example.com/files,ftp://example.com/files,05/06/2020',
  ].join('\n');
  await page.chooseFile('old.csv', csv);
  await page.field('Dates').selectOption('dmy');
  await page.button('Preview again').click();
  await page.field('Put the links of two.example.com on').waitFor();
  await page.button('Preview again').click();
  await page.see('Line 4');
  t.is((await app.visit('spring')).status, 404);

  await page.button('Import 2 links').click();
  await page.see('Imported 2 links.');
  t.like(await read('spring', token), { url: 'https://example.com/spring', created_at: '2020-02-01T00:00:00.000Z' });
  t.regex((await page.downloadOf(() => page.link('Download CSV').click())).text, /example\.com\/summer/);
});

test.serial('a visitor reports a link, and an admin reviews and unblocks it', async (t) => {
  await app.create({ custom_short: 'reported', url: `${destination}/harmless` });
  const visitor = await tab(t);
  await visitor.goto('reported+');
  await visitor.getByRole('combobox').selectOption('phishing');
  await visitor.button('Send report').click();
  await visitor.see('Thank you');
  await visitor.goto('reported');
  await visitor.see('Link blocked');

  const page = await tab(t, { token: await app.admin() });
  await page.goto('app/admin');
  await page.see('Phishing × 1');
  await page.button('Unblock').click();
  await page.confirm('Unblock link');
  await page.see('Nothing to review');
  await page.link('Audit trail').click();
  await page.see('Unblock link');
  await visitor.reload();
  t.is(visitor.url(), `${destination}/harmless`);
});

test.serial("an admin blocks a reported link's domain, its owner and the link itself", async (t) => {
  const { token, email } = await app.newUser();
  await app.create({ custom_short: 'scam', url: 'https://www.scam.example.net/' }, token);
  await app.create({ custom_short: 'scam-2' }, token);
  await app.post('/links/scam/reports', { body: { reason: 'spam' } });
  const blocker = async (code) => (await read(code, await app.admin())).blocked_by;
  const page = await tab(t, { token: await app.admin() });
  await page.goto('app/admin');

  await page.button('Block domain').click();
  await page.confirm('Block domain');
  await until(async () => (await blocker('scam')) === 'domain');
  await page.button('Disable owner').click();
  await page.confirm('Disable and block links');
  await until(async () => (await blocker('scam-2')) === 'owner');
  await page.button('Block link').click();
  await page.confirm('Block link');
  t.is(await blocker('scam'), 'admin');

  await page.link('Blocklist').click();
  await page.button('Unblock www.scam.example.net').click();
  await page.confirm('Unblock domain');
  await page.see('No domain is blocked');
  await page.link('Users').click();
  await page.choose(email, 'Enable');
  await until(async () => (await blocker('scam-2')) === null);
});

test.serial('an admin manages a user and a domain, and loads a blocklist', async (t) => {
  const token = await app.admin();
  const listed = async (path) => (await app.get(`/admin/${path}`, { token })).json.items;
  const page = await tab(t, { token });
  await page.goto('app/admin/users');
  await page.button('New user').click();
  await page.field('E-mail address').fill('editor@example.com');
  await page.field('Password').fill(PASSWORD);
  await page.confirm('Add user');
  await page.choose('editor@example.com', 'Edit');
  await page.field('Role').selectOption('admin');
  await page.confirm('Save changes');
  t.like(await listed('users?q=editor'), [{ role: 'admin' }]);
  await page.choose('editor@example.com', 'Delete');
  await page.confirm('Delete user');
  t.deepEqual(await listed('users?q=editor'), []);

  await page.link('Domains').click();
  await page.button('New domain').click();
  await page.field('Host').fill('short.example.net');
  await page.field('Home page').fill('example.org/home');
  await page.confirm('Add domain');
  await page.see('Home page: https://example.org/home');
  await page.choose('short.example.net', 'Remove');
  await page.confirm('Remove domain');
  t.false((await listed('domains')).some(({ host }) => host === 'short.example.net'));

  await page.link('Blocklist').click();
  await page.button('Load a list').click();
  await page.chooseFile('hosts', '0.0.0.0 ads.example.net\nnot a domain\n');
  await page.button('Block these domains').click();
  await page.see('Line 2');
  t.deepEqual(await listed('blocklist?q=ads'), [{ domain: 'ads.example.net' }]);
});

test.serial('someone signs in through the OpenID provider', async (t) => {
  const page = await tab(t, { visits: [app.env.OIDC_ISSUER] });
  await page.goto('app');
  await page.link('Continue with single sign-on').click();
  await page.locator('[name=login]').fill('staff@example.com');
  await page.keyboard.press('Enter');
  await page.button('Signed in as staff@example.com').waitFor();
  t.is(page.url(), `${app.base}/app`);
});

test.serial('someone registers, makes and revokes a key, changes their password and leaves', async (t) => {
  const page = await tab(t);
  await page.goto('app/register');
  await signIn(page, 'new@example.com', 'short');
  t.is(await page.errorOf('Password'), 'Use at least 8 characters.');
  await signIn(page, 'new@example.com');
  await page.link('Account').click();

  await page.field('Key name').fill('Script');
  await page.button('Create key').click();
  const key = await page.locator('dialog code').textContent();
  t.is((await app.get('/account', { token: key })).json.email, 'new@example.com');
  await page.keyboard.press('Escape');
  await page.button('Revoke Script').click();
  await page.confirm('Revoke key');
  t.is((await app.get('/account', { token: key })).status, 401);

  await page.field('Current password').fill(PASSWORD);
  await page.field('New password').fill('another password');
  await page.button('Change password').click();
  await page.see('Password changed.');
  await page.context().clearCookies();
  await page.link('Links').click();
  await signIn(page, 'new@example.com', 'another password');
  await page.link('Account').click();
  await page.button('Delete account…').click();
  await page.field('Password').fill('another password');
  await page.confirm('Delete account');
  await page.see('Your account is deleted.');
  await t.throwsAsync(app.signIn('new@example.com', 'another password'), { message: /got 401/ });
});

test.serial('the keyboard works a menu and a dialog, and focus comes back', async (t) => {
  const { token } = await app.newUser();
  await app.create({ custom_short: 'keys' }, token);
  const page = await tab(t, { token });
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  await page.goto('app');
  await page.button('Actions for keys').press('Enter');
  await page.keyboard.press('ArrowUp');
  t.is(await focused(), 'Delete');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Typed');
  await page.keyboard.press('Enter');
  await page.see('Changes saved.');
  t.is((await read('keys', token)).title, 'Typed');
  await until(async () => (await focused()) === 'Actions for keys');
});

test.serial("a link's password form leads on to its destination", async (t) => {
  await app.create({ custom_short: 'locked', url: `${destination}/secret`, password: 'sésame' });
  const page = await tab(t);
  await page.goto('locked');
  await page.field('Password').fill('sésame');
  await page.keyboard.press('Enter');
  await page.see('Arrived at');
  t.is(page.url(), `${destination}/secret`);
});

test.serial('the API docs render with no other host', async (t) => {
  const page = await tab(t, { visits: [] });
  await page.goto('');
  await page.link('API docs').click();
  await page.see('Shorten a URL');
  t.is(page.url(), `${app.base}/api/docs`);
});

test.serial('markup stays text on every screen, and looking is never a click', async (t) => {
  const markup = (name) => `<img src=x id=${name} onerror=alert(1)>`;
  const [alias, title, tag, agent] = ['alias', 'title', 'tag', 'ua'].map(markup);
  const path = encodeURIComponent(alias);
  const token = await app.admin();
  // Only an import lets such a code in.
  await app.post('/import', { body: `code,url,title,tags\n${alias},https://example.com/,${title},${tag}\n`, token });
  const userAgent = `=1+1 Mozilla/5.0 (X11; Linux x86_64; ${agent}) Gecko/20100101 Firefox/143.0`;
  await app.visit(path, { headers: { 'user-agent': userAgent, referer: `https://example.org/${markup('referrer')}` } });
  await app.visit(path, { headers: { referer: `https://${markup('referrer')}/` } });
  await app.post(`/links/${path}/reports`, { body: { reason: 'spam' } });
  await app.stats({ code: alias }, token, (stats) => stats.total_clicks === 2);

  const page = await tab(t, { token });
  async function showsAsText(...texts) {
    for (const text of texts) await page.see(text);
    t.is(await page.locator('[onerror]').count(), 0);
  }
  await page.goto('app');
  await showsAsText(alias, title, tag);
  await page.choose(alias, 'Edit');
  await showsAsText(`Edit localhost:${app.port}/go/${alias}`);
  await page.confirm('Save changes');
  await page.choose(alias, 'Stats');
  await showsAsText(agent, alias, title, 'example.org');
  t.true((await page.downloadOf(() => page.button('CSV').click())).text.includes(`"'${userAgent}"`));
  await page.link('Admin').click();
  await page.button('Dismiss reports').waitFor();
  await showsAsText(alias, title);
  await page.button('Dismiss reports').click();
  await page.confirm('Dismiss');
  await page.see('Nothing to review');
  await page.link('Audit trail').click();
  await showsAsText('Dismiss reports', alias);
  await page.goto(`${path}+`);
  await showsAsText(alias);
  t.false(page.requested.some((url) => url.pathname === `/go/${path}`));
});
