import { z } from 'zod';
import { linkQuery } from '../links/schemas.ts';

const date = z.iso
  .date('give a date such as 2030-01-31')
  .refine((text) => text >= '1971' && text < '9999', 'give a date from 1971 to 9998')
  .optional();

export const statsQuery = linkQuery.extend({
  from: date.describe('The first day, in `tz`. 29 days before `to` unless given.'),
  to: date.describe('The last day, in `tz`. Today unless given.'),
  tz: z.string().max(64).default('UTC').describe('An IANA time zone'),
});

const byDate = z.array(z.object({ date: z.string(), count: z.int() }));
const byName = z.array(z.object({ name: z.string(), count: z.int() }));

export const statsSchema = z.object({
  code: z.string(),
  short_url: z.string(),
  total_clicks: z.int().describe('People, all time, imported clicks included'),
  imported_clicks: z.int().describe('Counted by another shortener, so on no day'),
  bot_clicks: z.int().describe('Crawlers, previews, HEAD and prefetch, all time'),
  qr_scans: z.int().describe('All time; each is also a click'),
  last_click_at: z.string().nullable(),
  from: z.string(),
  to: z.string(),
  tz: z.string(),
  range_clicks: z.int().describe('The sum of `clicks_by_day`'),
  clicks_by_day: byDate,
  clicks_by_hour: z
    .array(z.object({ hour: z.int(), count: z.int() }))
    .describe('By hour of the day in `tz`, over the range'),
  detail_since: z.string().describe('Days before this have only a count, by UTC day'),
  unique_visitors: z.object({ estimate: z.literal(true), tz: z.literal('UTC'), by_day: byDate }),
  breakdown_range: z
    .object({ tz: z.literal('UTC'), from: z.string(), to: z.string(), clicks: z.int() })
    .describe('Breakdowns are kept by UTC day. These days cover the range, and each breakdown adds up to `clicks`.'),
  browsers: byName,
  os: byName,
  devices: byName,
  countries: byName,
  referrers: byName,
  user_agents: byName,
  destinations: byName.describe('Clicks while the link had rules. Never public.'),
});

export type StatsQuery = z.output<typeof statsQuery>;
export type StatsJson = z.output<typeof statsSchema>;
