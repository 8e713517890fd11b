import { refuseIfBlocked } from '../links/access.ts';
import type { Link } from '../links/link.ts';
import { MAX_TAGS, type LinkJson } from '../links/schemas.ts';
import { chunks } from '../platform/batch.ts';
import type { AccountCaller } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import { asResult, BATCH_SIZE, itemOf } from './each.ts';
import type { Needs } from './needs.ts';
import type { BulkJson, LinkName } from './schemas.ts';

export async function changeEach(
  { links }: Needs,
  caller: AccountCaller,
  names: LinkName[],
  change: (link: Link) => Promise<Link>,
): Promise<BulkJson> {
  async function changeOne(name: LinkName): Promise<LinkJson> {
    const { code, domain } = typeof name === 'string' ? { code: name, domain: null } : name;
    return links.presentOne(await change(await links.findControlled(caller, code, domain)));
  }

  const results: (LinkJson | Problem)[] = [];
  for (const wave of chunks(names, BATCH_SIZE))
    results.push(...(await Promise.all(wave.map((name) => changeOne(name).catch(asResult)))));
  return { items: results.map(itemOf) };
}

export function retagged(
  link: Link,
  { add, remove }: { add: string[]; remove: string[] },
  caller: AccountCaller,
): Link {
  refuseIfBlocked(link, caller);
  const tags = [...new Set([...(link.tags ?? []).filter((tag) => !remove.includes(tag)), ...add])];
  if (tags.length > MAX_TAGS)
    throw new Problem('ERR_INVALID_BODY', `A link has at most ${MAX_TAGS} tags. Remove some.`, { field: 'add' });
  return { ...link, tags: tags.length > 0 ? tags : undefined };
}
