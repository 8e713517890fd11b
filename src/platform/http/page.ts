import { hash } from 'node:crypto';
import type { Context } from './route.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
const escape = (text: string) => text.replace(/[&<>"']/g, (character) => ENTITIES[character]!);

export interface Markup {
  markup: string;
}

type Part = string | Markup | Markup[] | false | undefined;

function render(part: Part): string {
  if (typeof part === 'string') return escape(part);
  return Array.isArray(part) ? part.map(render).join('') : part ? part.markup : '';
}

/** A template in which every string is escaped; only other templates go in as markup. */
export const html = (strings: TemplateStringsArray, ...parts: Part[]): Markup => ({
  markup: strings.reduce((text, string, at) => text + render(parts[at - 1]) + string),
});

export const reportLink = (url: string | undefined): Markup | undefined =>
  url ? html`<p><a href="${url}" rel="noreferrer">See the scanner's report</a></p>` : undefined;

const STYLE = `
:root{color-scheme:light dark;--ink:#17171c;--soft:#5b5b68;--line:#dedee6;--page:#f7f7fa;--card:#fff;--accent:#4f46e5;--bad:#b42318}
@media(prefers-color-scheme:dark){:root{--ink:#ededf2;--soft:#a4a4b3;--line:#33333e;--page:#111116;--card:#1b1b22;--accent:#a5b4fc;--bad:#fda29b}}
*{box-sizing:border-box}
body{margin:0;min-height:100vh;display:grid;place-items:center;padding:1rem;background:var(--page);color:var(--ink);font:1rem/1.55 Inter,system-ui,sans-serif}
main{width:100%;max-width:30rem;padding:2rem;background:var(--card);border:1px solid var(--line);border-radius:14px;overflow-wrap:anywhere}
h1{margin:0 0 .5rem;font-size:1.35rem;line-height:1.3}
p{margin:.5rem 0;color:var(--soft)}
.url{padding:.6rem .75rem;border-radius:8px;background:var(--page);color:var(--ink)}
a{color:var(--accent)}
label{display:block;margin:1rem 0 .25rem;font-weight:600}
input,select,button,.button{width:100%;padding:.6rem .75rem;border:1px solid var(--soft);border-radius:8px;background:var(--card);color:inherit;font:inherit}
button,.button{display:block;margin-top:1rem;border:0;background:var(--accent);color:var(--card);font-weight:600;text-align:center;text-decoration:none;cursor:pointer}
.aside{margin-top:2rem;border-top:1px solid var(--line)}
.aside button{border:1px solid var(--soft);background:none;color:inherit}
[role=alert]{color:var(--bad)}`;

// No form-action: browsers apply it to the redirect that answers a form, which here leads to the destination.
const POLICY = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; base-uri 'none'; frame-ancestors 'none'`;

const HEAD = `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex"><style>${STYLE}</style>`;

export const wantsPage = (ctx: Context): boolean => ctx.get('Accept').includes('text/html');

/** Answers with a small page that needs no script and no further request. */
export function sendPage(ctx: Context, status: number, title: string, content: Markup): void {
  const heading = escape(title);
  ctx.status = status;
  ctx.type = 'html';
  ctx.set('Content-Security-Policy', POLICY);
  ctx.body = `<!doctype html><html lang="en"><head>${HEAD}<title>${heading}</title></head><body><main><h1>${heading}</h1>${content.markup}</main></body></html>`;
}
