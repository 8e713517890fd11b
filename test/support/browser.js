import { once } from 'node:events';
import { createServer } from 'node:http';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/programs.js';
import { CHROME } from './http.js';
import { freePort } from './processes.js';
import { startShorthop } from './shorthop.js';

const UNWANTED_FEATURES = [
  // Each profile would render the address bar's pop-ups, at 0.6 s of CPU.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  // From Playwright's own list, which this one replaces.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
];

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  `--disable-features=${UNWANTED_FEATURES.join()}`,
  // Whatever a page asks for, nothing leaves this machine.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

export function launchBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('There is no Chromium. Run npm test, or set CHROMIUM_PATH.');
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Shorthop under a BASE_URL with a path, which is `app.base`. `settings` may be a function of that URL. */
export async function startSite(settings = {}, t) {
  const port = await freePort();
  const base = `http://localhost:${port}/go`;
  const given = typeof settings === 'function' ? await settings(base) : settings;
  return Object.assign(await startShorthop({ PORT: port, BASE_URL: base, ...given }, t), { base });
}

/** A loopback page for links to lead to, whose heading is the path that was asked for. */
export async function startDestination() {
  const server = createServer((request, response) =>
    response.setHeader('content-type', 'text/html').end(`<h1>Arrived at ${encodeURI(request.url)}</h1>`),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  server.on('connection', (socket) => socket.unref());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A tab in a fresh profile, signed in if given a `token`, where `goto` takes a path below the base. The test fails on a
 * script error, a breach of the content security policy, or a request to any origin but Shorthop's and those in `visits`.
 */
export async function openTab(t, browser, app, { token, visits = [], ...options } = {}) {
  const { origin, pathname } = new URL(app.base);
  const context = await browser.newContext({
    baseURL: `${app.base}/`,
    userAgent: CHROME,
    locale: 'en-US',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(20_000);
  if (token)
    await context.addCookies([
      { name: 'shorthop_session', value: token, domain: 'localhost', path: `${pathname}/api` },
    ]);

  const faults = [];
  const requests = [];
  context.on('weberror', (event) => faults.push(event.error().stack));
  context.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  context.on('request', (request) => {
    const url = new URL(request.url());
    requests.push(url);
    if (url.protocol !== 'data:' && ![origin, ...visits].includes(url.origin)) faults.push(`A request to ${url}`);
  });
  t.teardown(async () => {
    await context.close();
    if (faults.length > 0) throw new Error(faults.join('\n'));
  });

  const page = await context.newPage();
  const named = (role) => (name) => page.getByRole(role, { name, exact: true });
  return Object.assign(page, {
    requested: requests,
    button: named('button'),
    link: named('link'),
    field: (label) => page.getByLabel(label, { exact: true }),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    chooseFile: (name, text) =>
      page.locator('[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) }),
    async choose(name, item) {
      await page.button(`Actions for ${name}`).click();
      await named('menuitem')(item).click();
    },
    /** Presses a dialog's button and waits for the dialog to close. */
    async confirm(name) {
      await page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    },
    /** The text that is announced with a field, once that is an error. */
    async errorOf(label) {
      const id = await page.field(label).and(page.locator('[aria-invalid=true]')).getAttribute('aria-describedby');
      return page.locator(`[id="${id}"]`).textContent();
    },
    /** The file that `action` downloads. */
    async downloadOf(action) {
      const [download] = await Promise.all([page.waitForEvent('download'), action()]);
      const bytes = Buffer.concat(await (await download.createReadStream()).toArray());
      return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
    },
  });
}

/** What axe-core finds on the page, of any gravity. `only` narrows it to some rules. */
export async function accessibilityFaults(page, only) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(async (runOnly) => {
    const { violations } = await window.axe.run({
      resultTypes: ['violations'],
      preload: false,
      ...(runOnly && { runOnly }),
    });
    return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html}`);
  }, only);
}
