import { agentOf } from '../clicks/agent.ts';
import { userAgentOf } from '../clicks/click.ts';
import type { CountryFinder } from '../clicks/country.ts';
import type { Rule } from '../links/link.ts';
import type { Visit } from './visit.ts';

const has = (wanted: string[], value: string | undefined) => value !== undefined && wanted.includes(value);

/** The language that the visitor ranks highest, in lower case. */
function languageOf(header = ''): string {
  let best = { tag: '', weight: 0 };
  for (const range of header.slice(0, 256).toLowerCase().split(',')) {
    const [tag = '', weight = '1'] = range.replaceAll(' ', '').split(';q=');
    if (Number(weight) > best.weight) best = { tag, weight: Number(weight) };
    if (best.weight >= 1) break;
  }
  return best.tag;
}

function applies(
  { device, os, country, language }: Rule,
  { request: { headers }, client }: Visit,
  countryOf: CountryFinder,
): boolean {
  if (device || os) {
    const agent = agentOf(userAgentOf(headers));
    if (device && !has(device, agent.device)) return false;
    if (os && !has(os, agent.os.toLowerCase().replace(' ', ''))) return false;
  }
  if (country && !has(country, countryOf(client.network))) return false;
  if (!language) return true;
  const spoken = `${languageOf(headers['accept-language'])}-`;
  return language.some((tag) => spoken.startsWith(`${tag}-`));
}

function draw(split: NonNullable<Rule['split']>): string {
  let point = Math.random() * split.reduce((sum, arm) => sum + arm.weight, 0);
  return (split.find((arm) => (point -= arm.weight) < 0) ?? split[0]!).url;
}

/** The destination of the first rule that applies. */
export function chooseByRules(rules: Rule[], visit: Visit, countryOf: CountryFinder): string | undefined {
  const rule = rules.find((candidate) => applies(candidate, visit, countryOf));
  return rule?.split ? draw(rule.split) : rule?.url;
}
