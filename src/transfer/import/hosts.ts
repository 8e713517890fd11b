import { normalHost, type Domains } from '../../links/domains.ts';
import { Problem } from '../../platform/problem.ts';
import { quoted } from '../read/source.ts';
import type { Report } from './report.ts';
import type { Survey } from './survey.ts';

const normal = (host: string) => normalHost(host) ?? host;

function mappingOf(pairs: string[], domains: Domains): Map<string, string> {
  const refusal = (detail: string) => new Problem('ERR_INVALID_QUERY', `map: ${detail}`, { field: 'map' });
  return new Map(
    pairs.map((pair) => {
      const [, from, to] = /^(.+)=([^=]*)$/s.exec(pair) ?? [];
      if (!from) throw refusal(`write ${quoted(pair)} as old.host=new.host, or old.host= for the default domain.`);
      if (to && !domains.policy.isOwnHost(normal(to)))
        throw refusal(`${quoted(to)} is not a domain here. An admin can add it.`);
      return [normal(from), domains.idOf(to)];
    }),
  );
}

/** Gives the id of the domain that each of a file's hosts goes to. Those in `coming` get theirs from a backup. */
export function placeHosts(
  { hosts, usesDefault }: Survey,
  coming: Set<string>,
  pairs: string[],
  domains: Domains,
  report: Report,
): Map<string, string> {
  const mapping = mappingOf(pairs, domains);
  const isKnown = (host: string) => domains.policy.isOwnHost(host) || coming.has(host);
  const unknown = [...new Set([...hosts].map(normal))].filter((host) => !isKnown(host)).sort();
  const unmapped = unknown.filter((host) => !mapping.has(host));
  if ((unknown.length > 1 || usesDefault) && unmapped.length > 0) {
    const names = unmapped.slice(0, 10).join(', ') + (unmapped.length > 10 ? ' and more' : '');
    throw new Problem(
      'ERR_UNMAPPED_HOSTS',
      `The file has links on several hosts, whose codes could clash. Add these as domains, or map them: ${names}.`,
      { field: 'map', hosts: unmapped },
    );
  }
  if (unmapped[0]) report.note(`${unmapped[0]} is not a domain here, so its links go to the default domain.`);

  const placed = new Map([['', '']]);
  for (const written of hosts) {
    const host = normal(written);
    if (mapping.has(host)) placed.set(written, mapping.get(host)!);
    else if (!coming.has(host)) placed.set(written, isKnown(host) ? domains.idOf(host) : '');
  }
  return placed;
}
