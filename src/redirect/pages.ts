import { REASONS } from '../abuse/reasons.ts';
import { destinationsOf, isProtected, statusOf, type Link, type Status } from '../links/link.ts';
import { html, reportLink, sendPage, type Markup } from '../platform/http/page.ts';
import type { Context } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';

export const PASSWORD_HEADER = 'X-Link-Password';

/** The report names the destination, so a protected link keeps it to itself. */
const scanReportOf = (link: Link) => (isProtected(link, Date.now()) ? undefined : link.block?.reportUrl);

/** Why a link gives no redirect. A link that has not started looks like no link. */
export function refusalOf(status: Exclude<Status, 'active'> | 'unknown', link?: Link): Problem {
  switch (status) {
    case 'unknown':
    case 'scheduled':
      return new Problem('ERR_NOT_FOUND', 'There is no link at this address. Check it for typing mistakes.');
    case 'expired':
      return new Problem('ERR_URL_EXPIRED', 'This link has expired. Ask whoever shared it for a new one.');
    case 'exhausted':
      return new Problem('ERR_URL_GONE', 'This link has been opened as many times as it allows.');
    case 'deleted':
      return new Problem('ERR_URL_GONE', 'This link was deleted.');
    case 'blocked':
      return new Problem('ERR_URL_MALICIOUS', 'This link was blocked because it may be harmful.', {
        status: 403,
        report_url: link && scanReportOf(link),
      });
  }
}

export function sendPasswordPage(ctx: Context, wasWrong: boolean): void {
  ctx.set('WWW-Authenticate', 'Link-Password');
  sendPage(
    ctx,
    401,
    'This link needs a password',
    html`<form method="post">
      ${wasWrong && html`<p role="alert">That password is wrong. Try again.</p>`}
      <label for="password">Password</label>
      <input id="password" name="password" type="password" autocomplete="off" required autofocus />
      <button>Continue</button>
    </form>`,
  );
}

export function sendConfirmPage(ctx: Context): void {
  sendPage(
    ctx,
    200,
    'Open this link?',
    html`<p>It can be opened only a limited number of times. Continuing uses one of them.</p>
      <form method="post"><button>Continue</button></form>`,
  );
}

function whereItLeads(link: Link, shortUrl: string, now: number): Markup {
  const status = statusOf(link, now);
  if (status !== 'active') return html`<p>${refusalOf(status, link).message}</p>`;
  const open = html`<a class="button" href="${shortUrl}" rel="nofollow">Open the link</a>`;
  if (isProtected(link, now))
    return html`<p>This link is protected, so its destination is not shown.</p>
      ${open}`;
  const urls = destinationsOf({ ...link, expiredUrl: undefined });
  return html`<p>${urls.length > 1 ? 'Depending on the visitor, this link leads to one of:' : 'This link leads to:'}</p>
    ${urls.map((url) => html`<p class="url">${url}</p>`)} ${open}`;
}

export function sendPreviewPage(
  ctx: Context,
  link: Link,
  address: { bare: string; shortUrl: string },
  reportPath: string,
): void {
  const options = Object.entries(REASONS).map(([value, label]) => html`<option value="${value}">${label}</option>`);

  sendPage(
    ctx,
    200,
    address.bare,
    html`${whereItLeads(link, address.shortUrl, Date.now())} ${reportLink(scanReportOf(link))}
      <form class="aside" method="post" action="${reportPath}">
        <label for="reason">Is this link harmful? Report it</label>
        <select id="reason" name="reason" required>
          <option value="">Choose a reason</option>
          ${options}
        </select>
        <button>Send report</button>
      </form>`,
  );
}
