import { requireBaseUrl } from '../links/base-url.ts';
import { IDEMPOTENCY_HEADER } from '../links/idempotency.ts';
import { isAdmin, route, type Route } from '../platform/http/route.ts';
import { Problem } from '../platform/problem.ts';
import { changeEach, retagged } from './bulk-change.ts';
import { createBulkCreator } from './bulk-create.ts';
import { createEachOnce } from './bulk-retry.ts';
import type { Needs } from './needs.ts';
import { createPlaces } from './places.ts';
import {
  bulkCreateBody,
  bulkDeleteBody,
  bulkRefreshBody,
  bulkSchema,
  bulkTagBody,
  exportQuery,
  importQuery,
  importReportSchema,
} from './schemas.ts';

/** Import and export are loaded at their first use, as most processes never see one. */
export function transferRoutes(needs: Needs): Route[] {
  const { settings, links, linkStore } = needs;
  const createEach = createBulkCreator(needs);
  const takePlace = createPlaces();
  const bulk = { method: 'POST', access: 'account', response: bulkSchema } as const;

  return [
    route({
      ...bulk,
      path: '/bulk',
      summary: 'Shorten up to 1,000 URLs',
      headers: IDEMPOTENCY_HEADER,
      body: bulkCreateBody,
      handle({ ctx, caller, body }) {
        requireBaseUrl(ctx, settings);
        const key = ctx.get('Idempotency-Key');
        return key ? createEachOnce(needs, ctx, caller, body.links, key) : createEach(ctx, caller, body.links);
      },
    }),
    route({
      ...bulk,
      path: '/bulk/delete',
      summary: 'Delete up to 1,000 links',
      body: bulkDeleteBody,
      handle: ({ caller, body }) => changeEach(needs, caller, body.links, links.remove),
    }),
    route({
      ...bulk,
      path: '/bulk/refresh',
      summary: 'Restore up to 1,000 expired or deleted links',
      body: bulkRefreshBody,
      handle: ({ caller, body }) => changeEach(needs, caller, body.links, (link) => links.refresh(link, body, caller)),
    }),
    route({
      ...bulk,
      path: '/bulk/tag',
      summary: 'Add and remove tags on up to 1,000 links',
      body: bulkTagBody,
      handle: ({ caller, body }) =>
        changeEach(needs, caller, body.links, (link) =>
          linkStore.update(link, (current) => retagged(current, body, caller)),
        ),
    }),
    route({
      method: 'POST',
      path: '/import',
      summary: 'Import links, or restore a backup',
      description: 'The body is the file, up to 200 MB. No link is overwritten, so it is safe to send again.',
      access: 'account',
      accepts: 'file',
      headers: { Accept: '`application/x-ndjson` gives lines of `{progress}`, then `{report}` or `{problem}`' },
      query: importQuery,
      response: importReportSchema,
      async handle({ ctx, caller, query }) {
        requireBaseUrl(ctx, settings);
        takePlace(ctx, caller);
        return (await import('./import/answer.ts')).answerImport(needs, ctx, caller, query);
      },
    }),
    route({
      method: 'GET',
      path: '/export',
      summary: 'Export your links, or back up the instance',
      description: 'CSV is for spreadsheets. JSON Lines loses nothing, and with `scope=instance` is the backup.',
      access: 'account',
      query: exportQuery,
      response: ['text/csv', 'application/jsonl'],
      async handle({ ctx, caller, query }) {
        if (query.scope === 'instance' && !isAdmin(caller))
          throw new Problem('ERR_FORBIDDEN', 'Only an admin can export the instance.', { field: 'scope' });
        takePlace(ctx, caller);
        await (await import('./export/answer.ts')).answerExport(needs, ctx, caller, query);
      },
    }),
  ];
}
