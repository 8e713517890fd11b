import { z } from 'zod';
import { controls } from '../links/access.ts';
import type { Domains } from '../links/domains.ts';
import { noSuchLink } from '../links/link.ts';
import type { LinkStore } from '../links/store.ts';
import { route, type Route } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { isoTime } from '../platform/time.ts';
import { reportStats } from './report.ts';
import { statsQuery, statsSchema } from './schemas.ts';
import type { StatsStore } from './store.ts';
import type { ClickStreams } from './streams.ts';

interface Needs {
  settings: Settings;
  linkStore: LinkStore;
  domains: Domains;
  stats: StatsStore;
  streams: ClickStreams;
}

export function clickRoutes({ settings, linkStore, domains, stats, streams }: Needs): Route[] {
  return [
    route({
      method: 'GET',
      path: '/links/:code/stats',
      summary: "Read a link's stats",
      description: 'For the owner, an admin or the manage token; for anyone if the link has `public_stats`.',
      access: 'anyone',
      query: statsQuery,
      response: statsSchema,
      async handle({ caller, params, query }) {
        const link = await linkStore.find(domains.idOf(query.domain), params.code!);
        const inControl = link !== undefined && controls(caller, link);
        if (!link || !(inControl || (link.publicStats && link.deletedAt === undefined && !link.block))) {
          throw caller.kind === 'stranger'
            ? new Problem('ERR_UNAUTHORIZED', 'These stats are not public. Send a token.')
            : noSuchLink();
        }
        const report = await reportStats(stats, link, query, settings.ANALYTICS_RETENTION_DAYS);
        return {
          code: link.code,
          short_url: domains.addressOf(link).shortUrl,
          ...report,
          ...(!inControl && { destinations: [] }),
        };
      },
    }),
    route({
      method: 'GET',
      path: '/admin/clicks',
      summary: 'Inspect the click backlog, losses and dead letters',
      access: 'admin',
      response: z.object({
        backlog_bytes: z.int(),
        lost_clicks: z.int().describe('Dropped because a backlog was full'),
        dead_clicks: z.int().describe('Could not be counted'),
        dead_letters: z.array(z.object({ at: z.string(), clicks: z.int(), error: z.string(), text: z.string() })),
      }),
      async handle() {
        const [health, letters] = await Promise.all([streams.health(), streams.deadLetters()]);
        return {
          backlog_bytes: health.backlogBytes,
          lost_clicks: health.lostClicks,
          dead_clicks: health.deadClicks,
          dead_letters: letters.map((letter) => ({ ...letter, at: isoTime(letter.at) })),
        };
      },
    }),
  ];
}
