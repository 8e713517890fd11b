import { z } from 'zod';
import { reason } from '../abuse/schemas.ts';
import { emailSchema, role } from '../accounts/schemas.ts';
import type { StatsDump } from '../clicks/store.ts';
import { BREAKDOWNS, CAPS, dayOf } from '../clicks/tally.ts';
import { MAX_URL_LENGTH } from '../links/destination.ts';
import { LINK_ID } from '../links/link.ts';
import { editBody, linkSchema } from '../links/schemas.ts';
import { PASSWORD_HASH } from '../platform/password.ts';
import { DAY } from '../platform/time.ts';

// The JSON Lines format. An account's export is only links. A backup starts with `instance`, has domains and accounts
// ahead of the links that name them, and closes with `end`. A field at its default is left out.

export const BACKUP_VERSION = 1;
export const ACCOUNT_ID = /^[A-Za-z\d]{8}$/;

const time = z.iso.datetime({ offset: true, error: 'give an RFC 3339 time with an offset' });
const pastTime = time.refine((text) => Date.parse(text) < Date.now() + DAY, 'give a time that has passed');
const count = z.int().min(0).max(1e15);
const token = z.string().regex(/^[\w-]{1,64}$/);
const accountId = z.string().regex(ACCOUNT_ID);
const passwordHash = z.string().regex(PASSWORD_HASH, 'give a hash that Shorthop made');
const flag = z.boolean().optional();

const day = count.refine((given) => given <= dayOf(Date.now()) + 1, 'give a day that has begun');
const pairs = (isKey: (key: unknown) => boolean, most: number) =>
  z
    .array(z.union([z.string(), count]))
    .max(2 * most)
    .refine(
      (flat) => flat.length % 2 === 0 && flat.every((item, at) => (at % 2 ? typeof item === 'number' : isKey(item))),
      'give names and counts in turn',
    );
const isName = (key: unknown) => typeof key === 'string' && key.length <= MAX_URL_LENGTH;
const isQuarter = (key: unknown) => typeof key === 'number' && key < 96;
const lastAt = count.refine((given) => given < Date.now() + DAY, 'give a time that has passed');

const statsDump = z.strictObject({
  bots: count,
  qrScans: count,
  lastAt,
  days: z
    .record(z.string().regex(/^[1-9]\d{0,4}$/), count)
    .refine((days) => Number.isSafeInteger(Object.values(days).reduce((sum, clicks) => sum + clicks, 0))),
  details: z.array(
    z.tuple([
      day,
      count,
      count,
      count,
      lastAt,
      count,
      z.tuple([]),
      pairs(isQuarter, 96),
      ...BREAKDOWNS.map((name) => pairs(isName, CAPS[name] + 1)),
    ]),
  ),
}) as unknown as z.ZodType<StatsDump, StatsDump>;

export const linkLine = editBody.omit({ expiry: true, password: true }).extend({
  type: z.literal('link'),
  id: z.string().regex(LINK_ID).optional(),
  code: z.string(),
  domain: z.string().nullish(),
  url: z.string(),
  created_at: pastTime.refine((text) => Date.parse(text) >= 0, 'give a time after 1970').optional(),
  deleted_at: pastTime.optional(),
  generated: flag,
  password_hash: passwordHash.optional(),
  used_clicks: count.optional(),
  imported_clicks: count.optional(),
  stats: statsDump.optional(),
  block: z
    .strictObject({
      by: linkSchema.shape.blocked_by.unwrap(),
      at: time,
      report_url: z.url({ protocol: /^https?$/ }).optional(),
    })
    .optional(),
  /** An e-mail address, which holds in any instance; the id of a deleted account; or null for an anonymous link. */
  owner: z.string().max(254).nullish(),
  untrusted: flag,
  cleared: flag,
  token_hash: token.optional(),
  reports: z.array(z.strictObject({ network: z.string().regex(/^\S{1,64}$/), reason })).optional(),
  queued_at: time.optional(),
});

export const instanceLine = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('instance'), version: z.int() }),
    z.strictObject({
      type: z.literal('domain'),
      host: z.string().max(260),
      root_url: z.string().optional(),
      not_found_url: z.string().optional(),
      removed: flag,
    }),
    z.strictObject({
      type: z.literal('account'),
      id: accountId,
      former_ids: z.array(accountId).optional(),
      email: emailSchema,
      role,
      origin: z.enum(['admin', 'oidc', 'self']),
      created_at: time,
      password_hash: passwordHash.optional(),
      oidc_subject: z.string().optional(),
      disabled: flag,
      links_blocked: flag,
      keys: z.array(
        z.strictObject({ id: token, name: z.string(), hash: token, created_at: time, last_used_at: time.optional() }),
      ),
    }),
    z.strictObject({ type: z.literal('blocklist'), domains: z.array(z.string()) }),
    z.strictObject({ type: z.literal('condemned'), fingerprint: token, by: z.string().max(2048) }),
    z.strictObject({
      type: z.literal('audit'),
      at: time,
      actor: z.string(),
      action: z.string(),
      target: z.string(),
      detail: z.string(),
    }),
    z.strictObject({ type: z.literal('end') }),
  ],
  'this is no kind of line that Shorthop writes',
);

export type LinkLine = z.output<typeof linkLine>;
export type InstanceLine = z.output<typeof instanceLine>;
export type LineOf<Type> = Extract<InstanceLine, { type: Type }>;
