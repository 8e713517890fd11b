import isIso31661Module from 'validator/lib/isISO31661Alpha2.js';
import { z } from 'zod';
import { pageQuery } from '../platform/http/validate.ts';
import { DEVICES, STATUSES, SYSTEMS } from './link.ts';

// Kosovo has no official code; country databases use XK.
const isCountry = (code: string) => code === 'XK' || isIso31661Module.default(code);

const time = z
  .string()
  .toUpperCase()
  .check(
    z.iso.datetime({
      offset: true,
      error: 'give an RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z',
    }),
  );
const url = z.string('give the destination as text');
const oneLine = (max: number) =>
  z
    .string()
    .trim()
    .max(max)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'remove the control characters');
export const MAX_TITLE_LENGTH = 512;
export const MAX_TAG_LENGTH = 64;
export const MAX_TAGS = 20;
export const tagSchema = oneLine(MAX_TAG_LENGTH).min(1).normalize('NFC');

const anyOf = <Value extends z.ZodType>(value: Value) =>
  z.preprocess((given: z.input<Value> | z.input<Value>[]) => [given].flat(), z.array(value).min(1).max(250)).optional();
const named = <const Names extends readonly [string, ...string[]]>(names: Names) =>
  z.preprocess((given: string) => (typeof given === 'string' ? given.toLowerCase() : given), z.enum(names));

const ruleSchema = z
  .strictObject({
    device: anyOf(named(DEVICES)),
    os: anyOf(named(SYSTEMS)),
    country: anyOf(z.string().toUpperCase().refine(isCountry, 'give an ISO 3166 country code such as DE or GB')),
    language: anyOf(
      z
        .string()
        .regex(/^[a-z]{2,3}(-[a-z\d]{2,8}){0,2}$/i, 'give a language tag such as de or pt-BR')
        .toLowerCase(),
    ),
    url: url.optional(),
    split: z
      .array(z.strictObject({ url, weight: z.number().positive().max(1e6).default(1) }))
      .min(1)
      .max(10)
      .optional(),
  })
  .refine((rule) => (rule.url === undefined) !== (rule.split === undefined), 'give a rule either url or split')
  .describe('Applies when every condition given matches. A condition is one value or a list.');

const expiryBody = z.strictObject({
  expiry: z
    .number('give a number of hours')
    .min(0, 'give 0 or more hours')
    .nullish()
    .describe('Hours. 0 is the default, null is never.'),
  expire_at: time.nullish(),
});

export const refreshBody = expiryBody.extend({
  keep_expiry: z.boolean().optional().describe('Only undo the delete, even if the link is then expired'),
});

/** `null` clears a field. */
export const editBody = expiryBody.extend({
  url: url.optional(),
  title: oneLine(MAX_TITLE_LENGTH).nullish(),
  tags: z.array(tagSchema).max(MAX_TAGS).nullish(),
  public_stats: z.boolean().optional(),
  redirect_status: z.literal([301, 302, 307, 308]).nullish(),
  forward_query: z.boolean().optional(),
  password: z.string().min(1).max(256).nullish(),
  max_clicks: z.int().min(1).nullish(),
  start_at: time.nullish(),
  expired_url: url.nullish().describe('Where visitors go once the link is expired or exhausted'),
  rules: z.array(ruleSchema).max(20).nullish().describe('The first that applies chooses the destination'),
});

export const createBody = editBody.extend({
  url,
  custom_short: z.string('give the alias as text').nullish(),
  domain: z.string().max(260).nullish(),
  reuse: z.boolean().optional().describe('Return your active link to this URL, if there is one'),
});

export const linkQuery = z.object({
  domain: z.string().max(260).optional().describe('The host of a link on another domain'),
});

export const listQuery = pageQuery.extend({
  q: z.string().trim().max(256).optional().describe('Text in the code, destination or title'),
  tag: z.string().trim().max(MAX_TAG_LENGTH).normalize('NFC').optional(),
  status: z
    .enum([...STATUSES, 'inactive'])
    .optional()
    .describe('Without it, every link that is not deleted'),
  domain: z.string().max(260).optional(),
});

export const linkSchema = z
  .object({
    code: z.string(),
    domain: z.string().nullable(),
    short_url: z.string(),
    custom_short: z.string().describe('The short URL without its scheme'),
    url: z.string(),
    status: z.enum(STATUSES),
    created_at: z.string(),
    expire_at: z.string().nullable(),
    expiry: z.number().nullable().describe('Hours left'),
    start_at: z.string().nullable(),
    deleted_at: z.string().nullable(),
    title: z.string().nullable(),
    tags: z.array(z.string()),
    public_stats: z.boolean(),
    redirect_status: z.int(),
    forward_query: z.boolean(),
    has_password: z.boolean(),
    max_clicks: z.int().nullable(),
    clicks_left: z.int().nullable(),
    expired_url: z.string().nullable(),
    rules: z.array(ruleSchema),
    owner: z.string().nullable().describe("The owning account's id"),
    blocked_by: z.enum(['admin', 'scanner', 'reports', 'domain', 'owner']).nullable(),
    clicks: z.int(),
  })
  .meta({ id: 'Link' });

export const createdSchema = linkSchema.extend({
  rate_limit: z.int().nullable().describe('Links that you can still create'),
  rate_limit_reset: z.int().nullable().describe('Minutes until that resets'),
  manage_token: z.string().optional().describe('Shown once, for an anonymous link'),
});

export type EditBody = z.output<typeof editBody>;
export type RefreshBody = z.output<typeof refreshBody>;
export type CreateBody = z.output<typeof createBody>;
export type ListQuery = z.output<typeof listQuery>;
export type LinkJson = z.output<typeof linkSchema>;
export type CreatedJson = z.output<typeof createdSchema>;

export const pagesBody = z.strictObject({
  root_url: z.string().nullish().describe('Where a visit to the bare domain goes'),
  not_found_url: z.string().nullish().describe('Where a visit to an unknown code goes'),
});
export const domainSchema = z.object({
  host: z.string(),
  root_url: z.string().nullable(),
  not_found_url: z.string().nullable(),
});
export type DomainJson = z.output<typeof domainSchema>;
