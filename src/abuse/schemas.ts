import { z } from 'zod';
import { linkSchema } from '../links/schemas.ts';
import { pageOf } from '../platform/http/validate.ts';
import { REASON_NAMES } from './reasons.ts';

export const reason = z.enum(REASON_NAMES, `choose one of ${REASON_NAMES.join(', ')}`);

export const reviewSchema = z.object({
  code: z.string(),
  link: linkSchema,
  owner_email: z.string().nullable(),
  queued_at: z.string(),
  count: z.int().describe('Networks that reported it'),
  reasons: z.partialRecord(reason, z.int()),
  report_url: z.string().nullable().describe("The scanner's report"),
});

export const auditSchema = z.object({
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  target: z.string(),
  detail: z.string(),
});

export const blocklistSchema = pageOf(z.object({ domain: z.string() })).extend({
  total: z.int(),
  sweeping: z.boolean().describe('A change is still being applied to existing links'),
});

export const blocklistLoadSchema = z.object({
  added: z.int(),
  already_listed: z.int(),
  failed: z.int(),
  problems: z.array(z.object({ line: z.int(), detail: z.string() })).describe('The first 100 lines that failed'),
});

export type ReviewJson = z.output<typeof reviewSchema>;
export type AuditJson = z.output<typeof auditSchema>;
export type BlocklistJson = z.output<typeof blocklistSchema>;
export type BlocklistLoadJson = z.output<typeof blocklistLoadSchema>;
