import type { IncomingHttpHeaders } from 'node:http';

// In the stream, clicks are lines of text: a line with "@" and the time, then one for each click at that time, with
// these fields between tabs. The user agent is last as it may hold tabs; no header can hold a line break.

/** `machine` is HEAD or prefetch, `person` pressed a button, and a `visit` is judged by its user agent. */
export type ClickKind = 'visit' | 'machine' | 'person';

export interface Click {
  /** The link's index entry. */
  entry: string;
  kind: ClickKind;
  qr: boolean;
  /** Already anonymised. */
  network: string;
  referrerHost: string;
  /** Only for a link with rules. */
  destination: string;
  /** The user agent, in shorthand. */
  agent: string;
}

const MAX_AGENT_LENGTH = 512;
const REFERRER_HOST = /^[a-z][a-z-]*:\/\/([\w.-]{1,253})(?::\d+)?(?:[/?#]|$)/i;
const KINDS = new Map((['visit', 'machine', 'person'] as const).map((kind) => [kind.charCodeAt(0), kind]));

export const referrerHostOf = ({ referer }: IncomingHttpHeaders): string =>
  (referer && REFERRER_HOST.exec(referer)?.[1]) || '';
export const userAgentOf = (headers: IncomingHttpHeaders): string =>
  headers['user-agent']?.slice(0, MAX_AGENT_LENGTH) ?? '';

export function formatClicks(clicks: Click[], time: number): string {
  const lines = [`@${time}`];
  for (const { entry, kind, qr, network, referrerHost, destination, agent } of clicks) {
    lines.push(`${entry}\t${kind[0]}${qr ? 'q' : ''}\t${network}\t${referrerHost}\t${destination}\t${agent}`);
  }
  lines.push('');
  return lines.join('\n');
}

/** Hands each click to `take`, and gives the lines that are not clicks. */
export function parseClicks(text: string, take: (click: Click, time: number) => void): string[] {
  const unreadable: string[] = [];
  let time = 0;
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    if (text[start] === '@') time = timeOn(text.slice(start, end));
    else if (end > start) {
      const click = time > 0 ? parseClick(text, start, end) : undefined;
      if (click) take(click, time);
      else unreadable.push(text.slice(start, end));
    }
  }
  return unreadable;
}

function parseClick(text: string, start: number, end: number): Click | undefined {
  const a = text.indexOf('\t', start);
  const b = text.indexOf('\t', a + 1);
  const c = text.indexOf('\t', b + 1);
  const d = text.indexOf('\t', c + 1);
  const e = text.indexOf('\t', d + 1);
  const kind = KINDS.get(text.charCodeAt(a + 1));
  if (!kind || a <= start || b < 0 || c < 0 || d < 0 || e < 0 || e > end) return undefined;
  return {
    entry: text.slice(start, a),
    kind,
    qr: text[a + 2] === 'q',
    network: text.slice(b + 1, c),
    referrerHost: text.slice(c + 1, d),
    destination: text.slice(d + 1, e),
    agent: text.slice(e + 1, end),
  };
}

/** The times that `parseClicks` will give. */
export function timesIn(text: string): number[] {
  const times: number[] = [];
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    if (at === 0 || text[at - 1] === '\n') times.push(timeOn(text.slice(at, at + 20)));
  }
  return times.filter((time) => time > 0);
}

const timeOn = (line: string) => Number(/^@(\d{13})(?:\n|$)/.exec(line)?.[1] ?? 0);
