import type { CreatedJson, LinkJson } from '../../links/schemas.ts';
import type { ProblemJson } from '../../platform/http/problem-response.ts';
import { connect, type Api } from '../client/api.ts';
import { fieldsFrom, type FieldOptions } from '../client/link-fields.ts';
import { givenOrPiped, inBulk, isProblem, problemIn, reportProblem } from '../client/many.ts';
import { saveManageToken } from '../client/saved.ts';
import { EXIT, Failure } from '../failure.ts';
import { print, printJson, shortTime, warn } from '../output.ts';

interface Options extends FieldOptions {
  alias?: string;
  domain?: string;
  reuse?: boolean;
  json?: boolean;
}

function keepToken({ server }: Api, { code, short_url, manage_token: token }: LinkJson & Partial<CreatedJson>): void {
  if (!token) return;
  try {
    saveManageToken({ server, code, host: new URL(short_url).host, token });
  } catch (error) {
    warn(`The link's manage token could not be saved (${(error as Error).message}). It is ${token}`);
  }
}

async function* oneByOne(api: Api, bodies: object[]): AsyncGenerator<[CreatedJson | ProblemJson, number]> {
  for (const [at, json] of bodies.entries())
    yield [await api.send<CreatedJson>('POST', '', { json }).catch(problemIn), at];
}

export async function shorten(given: string[], options: Options): Promise<void> {
  if (options.password && given.length === 0)
    throw new Failure('With --password, give the URL as an argument.', EXIT.usage);
  const api = connect();
  const urls = await givenOrPiped(given, 'a URL');
  if (urls.length === 0) throw new Failure('There is no URL on standard input.', EXIT.usage);
  if (options.alias && urls.length > 1) throw new Failure('--alias goes with one URL.', EXIT.usage);
  const { alias: custom_short, domain, reuse } = options;
  const fields = { ...(await fieldsFrom(options)), custom_short, domain, reuse };
  const bodies = urls.map((url) => ({ ...fields, url }));

  const isMany = urls.length > 1;
  for await (const [result, at] of isMany && api.isSignedIn ? inBulk(api, '/bulk', bodies) : oneByOne(api, bodies)) {
    if (options.json) printJson(result);
    // A blank line keeps the output level with the input.
    else if (!isProblem(result) || isMany) print(isProblem(result) ? '' : result.short_url);

    if (isProblem(result)) {
      reportProblem(urls[at]!, result);
      continue;
    }
    keepToken(api, result);
    if (result.expire_at && !options.json)
      warn(`${isMany ? `${result.code} expires` : 'Expires'} ${shortTime(result.expire_at)}.`);
  }
}
