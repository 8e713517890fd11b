import test from 'ava';
import { accessibilityFaults, launchBrowser, openTab, startSite } from '../support/browser.js';
import { until } from '../support/processes.js';
import { ADMIN } from '../support/shorthop.js';
import { addSampleData } from './sample.js';

// Set SCREENSHOTS to a folder to get a picture of every screen at both widths, light and dark.
const { SCREENSHOTS } = process.env;
const SIZES = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 740 } };

const browser = await launchBrowser();
const app = await startSite({ ...ADMIN, REGISTRATION: 'open', QUOTA_CREATE: '10/30m' });
await addSampleData(app);
test.after.always(() => browser.close());

async function dress(page, size, colorScheme) {
  await page.setViewportSize(SIZES[size]);
  await page.emulateMedia({ colorScheme });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

/** Waits for `text`, then checks the screen as it stands: light on a desktop, and dark on a phone. */
async function inspect(t, page, name, text) {
  await page.see(text);
  t.deepEqual(await accessibilityFaults(page), [], name);
  await dress(page, 'phone', 'dark');
  t.deepEqual(
    await accessibilityFaults(page, ['color-contrast', 'link-name', 'scrollable-region-focusable']),
    [],
    `${name}, dark`,
  );
  const overflows = () =>
    [...document.querySelectorAll('html, dialog')].some((box) => box.scrollWidth > box.clientWidth);
  t.false(await page.evaluate(overflows), `${name} is wider than a phone`);

  for (const size of SCREENSHOTS ? Object.keys(SIZES) : []) {
    for (const scheme of ['light', 'dark']) {
      await dress(page, size, scheme);
      const fullPage = (await page.getByRole('dialog').count()) === 0;
      await page.screenshot({ path: `${SCREENSHOTS}/${name}-${size}-${scheme}.png`, fullPage });
    }
  }
  await dress(page, 'desktop', 'light');
}

async function tour(t, options, site = app) {
  const page = await openTab(t, browser, site, { viewport: SIZES.desktop, ...options });
  const look = (name, text) => inspect(t, page, name, text);
  return { page, look, visit: (path, name, text) => page.goto(path).then(() => look(name, text)) };
}

test.serial("a stranger's screens", async (t) => {
  const { page, look, visit } = await tour(t);
  await visit('', 'front', 'links left');
  await page.field('Long URL').fill('example.com/a/long/address?with=parameters');
  await page.field('Alias').fill('launch');
  await page.button('Shorten').click();
  await look('front-error', 'is taken');
  await page.field('Alias').fill('');
  await page.button('Shorten').click();
  await look('front-result', 'Your links');
  await page.button('QR code').click();
  await look('qr', 'Format');
  await page.button('Download').click();
  await look('qr-question', 'Download anyway');
  await page.button('Cancel').click();
  await page.link('Stats').click();
  await look('stats-empty', 'No clicks in this range');
  await visit('app/stats/launch?days=7', 'stats-public', 'Referrers');
  await visit('app/stats/jobs', 'stats-private', 'No stats to show');
  await visit('app', 'sign-in', 'New here?');
  await visit('app/register', 'register', 'Have one already?');
});

test.serial("an account's screens", async (t) => {
  const { page, look, visit } = await tour(t, { token: await app.admin() });
  await visit('app', 'links', 'Launch post');
  await page.field('Select jobs').check();
  await page.button('Actions for beta').click();
  await look('links-selected', 'Preview page');
  await page.keyboard.press('Escape');
  await page.button('New link').click();
  await look('link-new', 'Create link');
  await page.keyboard.press('Escape');
  await page.choose('get-app', 'Edit');
  for (const group of await page.locator('summary').all()) await group.click();
  await page.field('Send to').scrollIntoViewIfNeeded();
  await look('link-edit', 'Rule 2');
  await page.keyboard.press('Escape');
  await page.choose('launch', 'Stats');
  await look('stats', 'Referrers');
  await page.link('Import & export').click();
  const csv = 'url,alias\nhttps://example.com/a,spring\nhttps://example.com/b,summer\nftp://example.com/c,files\n';
  await page.chooseFile('links.csv', csv);
  await look('transfer', 'Nothing is changed yet');
  await page.link('Account').click();
  await look('account', 'Deploy script');
  await page.field('Key name').fill('Laptop');
  await page.button('Create key').click();
  await look('account-key', 'not shown again');
});

test.serial("an admin's screens", async (t) => {
  const { page, look, visit } = await tour(t, { token: await app.admin() });
  await visit('app/admin', 'review', 'Blocked by reports');
  for (const [tab, name, text] of [
    ['All links', 'all-links', 'Launch post'],
    ['Users', 'users', 'marketing@example.com'],
    ['Blocklist', 'blocklist', 'free-prizes'],
    ['Domains', 'domains', 'links.example.org'],
    ['Audit trail', 'audit', 'Block link'],
  ]) {
    await page.link(tab).click();
    await look(name, text);
  }
});

test.serial('the screens of a new instance, and of one that has stopped', async (t) => {
  const fresh = await startSite({}, t);
  const { page, look, visit } = await tour(t, {}, fresh);
  const setupLink = await until(() => /http\S+\/app\/setup#[\w-]+/.exec(fresh.child.output)?.[0]);
  await visit(setupLink, 'setup', 'first admin');
  await page.field('E-mail address').fill('first@example.com');
  await page.field('Password').fill('a long password');
  await page.button('Create admin').click();
  await look('links-empty', 'No links yet');
  t.is(page.url(), `${fresh.base}/app`);
  await fresh.stop();
  await page.link('Admin').click();
  await look('unreachable', 'The server cannot be reached');
  await fresh.start();
  await page.button('Try again').click();
  await page.see('Nothing to review');
});

test.serial("a visitor's pages", async (t) => {
  const { visit } = await tour(t, { userAgent: 'A link checker bot' });
  await visit('get-app+', 'visitor-preview', 'leads to');
  await visit('board-deck', 'visitor-password', 'needs a password');
  await visit('beta', 'visitor-confirm', 'Open this link?');
  await visit('old-pricing', 'visitor-expired', 'Link expired');
  await visit('bank', 'visitor-blocked', 'Link blocked');
  await visit('nothing', 'visitor-unknown', 'Link not found');
});
