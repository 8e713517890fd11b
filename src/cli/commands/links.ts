import type { LinkJson } from '../../links/schemas.ts';
import type { ProblemJson } from '../../platform/http/problem-response.ts';
import { connect } from '../client/api.ts';
import { fieldsFrom, type FieldOptions } from '../client/link-fields.ts';
import { askAbout, isOutOfReach, manageTokenOf, nameOf, pathOf, type LinkName } from '../client/link-name.ts';
import { givenOrPiped, inBulk, isProblem, problemIn, reportProblem } from '../client/many.ts';
import { manageTokensFor } from '../client/saved.ts';
import { EXIT, Failure } from '../failure.ts';
import { jsonText, print, printJson, printTable, shortTime, warn } from '../output.ts';

const MAX_PAGE = 1000;
const NOT_EDITABLE = 'A link that was made without an account cannot be edited. Delete it, and make it again.';

interface Options {
  domain?: string;
  json?: boolean;
}

interface ListOptions extends Options {
  search?: string;
  tag?: string;
  status?: string;
  limit: number;
  all?: boolean;
}

export async function list({ search: q, tag, status, domain, all, json, ...options }: ListOptions): Promise<void> {
  const api = connect();
  const wanted = all ? Infinity : options.limit;
  const rows: (string | number)[][] = [['SHORT URL', 'CLICKS', 'STATUS', 'CREATED', 'DESTINATION']];
  let [count, cursor] = [0, undefined as string | undefined];
  do {
    const query = { q, tag, status, domain, cursor, limit: Math.min(MAX_PAGE, wanted - count) };
    const page = await api.send<{ items: LinkJson[]; next_cursor: string | null }>('GET', '/links', { query });
    for (const link of page.items) {
      // One array, written as it comes.
      if (json) print(`${count === 0 ? '[' : ','}${jsonText(link)}`);
      else rows.push([link.short_url, link.clicks, link.status, link.created_at.slice(0, 10), link.url]);
      count++;
    }
    cursor = page.next_cursor ?? undefined;
  } while (cursor && count < wanted);

  if (json) print(count === 0 ? '[]' : ']');
  else if (count > 0) printTable(rows);
  else warn('No links.');
  if (cursor) warn(`These are the newest ${count}. Use --all for the rest.`);
}

function printLink(link: LinkJson, json?: boolean): void {
  if (json) return printJson(link);
  const fields = {
    'Short URL': link.short_url,
    Destination: link.url,
    Title: link.title,
    Tags: link.tags.join(', '),
    Status: link.status,
    Clicks: `${link.clicks}`,
    'Click limit': link.max_clicks !== null && `${link.max_clicks}, ${link.clicks_left} left`,
    Created: shortTime(link.created_at),
    Starts: link.start_at && shortTime(link.start_at),
    Expires: link.expire_at ? shortTime(link.expire_at) : 'never',
    Afterwards: link.expired_url,
    Password: link.has_password && 'yes',
    Redirect: `${link.redirect_status}${link.forward_query ? ', with the query' : ''}`,
    Rules: link.rules.length > 0 && JSON.stringify(link.rules),
    'Public stats': link.public_stats && 'yes',
  };
  printTable(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    false,
  );
}

export async function show(typed: string, { domain, json }: Options): Promise<void> {
  const api = connect();
  printLink(await askAbout<LinkJson>(api, 'GET', await nameOf(api, typed, domain)), json);
}

export async function edit(typed: string, options: Options & FieldOptions & { restore?: boolean }): Promise<void> {
  const api = connect();
  const name = await nameOf(api, typed, options.domain);
  const query = { domain: name.domain };
  const fields = await fieldsFrom(options);
  if (!options.restore && Object.values(fields).every((value) => value === undefined))
    throw new Failure('Give something to change. See "shorthop edit --help".', EXIT.usage);

  let link = await api.send<LinkJson>('PATCH', pathOf(name), { query, json: fields }).catch((error: unknown) => {
    const isAnonymous = isOutOfReach(error) && manageTokenOf(name, manageTokensFor(api.server));
    throw isAnonymous ? new Failure(NOT_EDITABLE, EXIT.denied) : error;
  });
  if (options.restore) link = await api.send('POST', `${pathOf(name)}/refresh`, { query, json: { keep_expiry: true } });
  printLink(link, options.json);
  if (options.restore && link.status === 'expired') warn('The link is still expired. Give it a new --expiry.');
}

export async function remove(given: string[], { domain, json }: Options): Promise<void> {
  const api = connect();
  const names: LinkName[] = [];
  for (const typed of await givenOrPiped(given, 'a code or short URL')) names.push(await nameOf(api, typed, domain));

  function tell(code: string, problem?: ProblemJson) {
    if (json) printJson({ code, deleted: !problem, problem });
    else if (!problem) print(`Deleted ${code}`);
    if (problem) reportProblem(code, problem);
  }

  const saved = manageTokensFor(api.server);
  const singly = new Set(names.filter((name) => !api.isSignedIn || manageTokenOf(name, saved)));
  for (const name of singly) tell(name.code, await askAbout<undefined>(api, 'DELETE', name).catch(problemIn));
  const owned = names.filter((name) => !singly.has(name));
  for await (const [result, at] of inBulk(api, '/bulk/delete', owned))
    tell(owned[at]!.code, isProblem(result) ? result : undefined);
}
