import { z } from 'zod';
import { Problem, type ProblemCode } from '../problem.ts';

const CODE_BY_FIELD = new Map<PropertyKey | undefined, ProblemCode>([
  ['url', 'ERR_INVALID_URL'],
  ['custom_short', 'ERR_INVALID_ALIAS'],
  ['expiry', 'ERR_INVALID_EXPIRY'],
  ['expire_at', 'ERR_INVALID_EXPIRY'],
  ['reason', 'ERR_INVALID_REASON'],
]);

const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

/** The library's own words for a bound are a programmer's, and forms show them. */
function wordingOf(issue: z.core.$ZodIssue): string {
  if (!issue.message.startsWith('Too ')) return issue.message;
  if (issue.code === 'too_big')
    return `give ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
  if (issue.code !== 'too_small') return issue.message;
  if (UNITS[issue.origin] && issue.minimum === 1) return 'do not leave it empty';
  return `give ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${UNITS[issue.origin] ?? ''}`;
}

/** Parses input, or throws a problem that names the first field at fault. */
export function validate<Output>(
  schema: z.ZodType<Output>,
  input: unknown,
  fallback: ProblemCode = 'ERR_INVALID_BODY',
): Output {
  const result = schema.safeParse(input);
  if (result.success) return result.data;

  // A misspelt field explains a missing one, so it is named first.
  const unknown = result.error.issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) {
    const names = unknown.keys.slice(0, 10).map((key) => [...unknown.path, key.slice(0, 64)].join('.'));
    throw new Problem('ERR_UNKNOWN_FIELDS', `Remove or correct these fields: ${names.join(', ')}.`, {
      field: names[0]!,
    });
  }
  const issue = result.error.issues[0]!;
  const field = issue.path.join('.');
  throw new Problem(
    CODE_BY_FIELD.get(issue.path[0]) ?? fallback,
    `${field || 'The body'}: ${wordingOf(issue)}.`,
    field ? { field } : {},
  );
}

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.string().max(2048).optional().describe('The `next_cursor` of the page before'),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });

export const badCursor = (): Problem =>
  new Problem('ERR_INVALID_QUERY', 'cursor: give the next_cursor of the page before.', { field: 'cursor' });

/** A page of a list that is short enough to be read whole. */
export function pageAmong<Item>(all: Item[], { limit, cursor = '0' }: z.output<typeof pageQuery>) {
  if (!/^\d+$/.test(cursor)) throw badCursor();
  const end = Number(cursor) + limit;
  return { items: all.slice(Number(cursor), end), next_cursor: end < all.length ? `${end}` : null };
}
