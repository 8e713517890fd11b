import { ID_LENGTH, type Link } from './link.ts';

// A slot's value is its links, one to a line: nearly always one, but imported codes can differ only by case.
// A line is a flags digit and the id, then these, each after a tab: code, owner, expiry, token hash, URL and, where
// the link has any other field, those as JSON. None of them can hold a raw tab or line break.

const GENERATED = 1;
const TRUSTED = 2;
const NOT_IN_JSON = new Set(['id', 'domain', 'code', 'url', 'owner', 'generated', 'trusted', 'expireAt', 'tokenHash']);

export function packLink(link: Link): string {
  const { id, code, url, owner, generated, trusted, expireAt, tokenHash = '' } = link;
  const flags = (generated ? GENERATED : 0) | (trusted ? TRUSTED : 0);
  const line = `${flags}${id}\t${code}\t${owner}\t${expireAt?.toString(36) ?? ''}\t${tokenHash}\t${url}`;
  let others: Record<string, unknown> | undefined;
  for (const name in link) {
    const value = link[name as keyof Link];
    if (value !== undefined && !NOT_IN_JSON.has(name)) (others ??= {})[name] = value;
  }
  return others ? `${line}\t${JSON.stringify(others)}` : line;
}

function unpackLink(line: string, domain: string): Link {
  const [head, code, owner, expiry, tokenHash, url, json] = line.split('\t');
  const flags = Number(line[0]);
  const link: Link = {
    id: head!.slice(1, 1 + ID_LENGTH),
    domain,
    code: code!,
    url: url!,
    owner: owner!,
    generated: (flags & GENERATED) !== 0,
    trusted: (flags & TRUSTED) !== 0,
    expireAt: expiry ? parseInt(expiry, 36) : undefined,
    tokenHash: tokenHash || undefined,
  };
  return json ? Object.assign(link, JSON.parse(json) as Partial<Link>) : link;
}

export const pack = (links: Link[]): string => links.map(packLink).join('\n');

export const unpack = (record: string | null | undefined, domain: string): Link[] =>
  record ? record.split('\n').map((line) => unpackLink(line, domain)) : [];
