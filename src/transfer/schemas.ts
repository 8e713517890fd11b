import { z } from 'zod';
import { linkSchema, MAX_TAGS, refreshBody, tagSchema } from '../links/schemas.ts';
import { problemSchema, type ProblemJson } from '../platform/http/problem-response.ts';
import { PROBLEM_CODES } from '../platform/problem.ts';

const upTo1000 = <Item extends z.ZodType>(item: Item) => z.array(item).max(1000, 'send at most 1,000 at a time');

const linkName = z.union(
  [z.string(), z.strictObject({ code: z.string(), domain: z.string().max(260).nullish() })],
  'give a code, or an object with code and domain',
);
const tags = z.array(tagSchema).max(MAX_TAGS).default([]);

export const bulkCreateBody = z.strictObject({
  links: upTo1000(z.unknown().describe('As the body of `POST /api/v1`')),
});
export const bulkDeleteBody = z.strictObject({ links: upTo1000(linkName) });
export const bulkRefreshBody = refreshBody.extend(bulkDeleteBody.shape);
export const bulkTagBody = bulkDeleteBody.extend({ add: tags, remove: tags });

export const bulkSchema = z.object({
  items: z.array(z.union([linkSchema, problemSchema])).describe('One for each that was sent, in order'),
});

// Strict, as a misspelt `dry_run` would otherwise import for real.
export const importQuery = z.strictObject({
  dry_run: z
    .stringbool({ truthy: ['true', '1', 'yes', ''] })
    .default(false)
    .describe('Report the same, and write nothing'),
  map: z
    .preprocess((given: string | string[]) => [given].flat(), z.array(z.string()))
    .optional()
    .describe('`old.host=new.host`, once for each host. Nothing after `=` is the default domain.'),
  date_order: z.enum(['dmy', 'mdy']).optional().describe('How to read 01/02/2030, where the file does not show it'),
  tz: z.string().max(64).optional().describe('The IANA zone of times that name none. UTC unless given.'),
});

export const importReportSchema = z.object({
  format: z.string().describe('What the file was recognised as'),
  dry_run: z.boolean(),
  created: z.int(),
  skipped: z.int().describe('Here already, repeated in the file, or deleted at the source'),
  failed: z.int(),
  problems: z
    .array(z.object({ line: z.int(), code: z.enum(PROBLEM_CODES), detail: z.string() }))
    .describe('The first 1,000 failures'),
  notes: z.array(z.string()).describe('What was assumed, and what the file could not carry'),
});

export const exportQuery = z.object({
  format: z.enum(['csv', 'jsonl']).default('csv'),
  scope: z.enum(['account', 'instance']).default('account').describe('`instance` needs an admin'),
});

export type LinkName = z.output<typeof linkName>;
export type BulkJson = z.output<typeof bulkSchema>;
export type ImportQuery = z.output<typeof importQuery>;
export type ImportReport = z.output<typeof importReportSchema>;
export type ExportQuery = z.output<typeof exportQuery>;
/** In rows of the file. */
export type Progress = { done: number; total: number };
/** One line of an import's reply as `application/x-ndjson`. */
export type ImportLine = { progress: Progress } | { report: ImportReport } | { problem: ProblemJson };
