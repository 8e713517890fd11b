import { unescape } from 'node:querystring';

const nameOf = (pair: string) => unescape(pair.split('=', 1)[0]!.replaceAll('+', ' '));

/** Appends a visit's query before the fragment, changing no byte of either. On a clash the stored parameter wins. */
export function forwardQuery(url: string, query: string): string {
  const hash = url.includes('#') ? url.indexOf('#') : url.length;
  const head = url.slice(0, hash);
  const stored = head.includes('?') ? head.slice(head.indexOf('?') + 1) : undefined;
  const taken = new Set(stored?.split('&').map(nameOf));
  // No browser sends a "#"; one that arrives must not start a fragment.
  const added = query
    .replaceAll('#', '%23')
    .split('&')
    .filter((pair) => pair && !taken.has(nameOf(pair)));
  if (added.length === 0) return url;
  const joint = stored === undefined ? '?' : stored === '' || stored.endsWith('&') ? '' : '&';
  return head + joint + added.join('&') + url.slice(hash);
}
