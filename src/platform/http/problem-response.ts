import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { PROBLEM_CODES, type Problem, type ProblemCode } from '../problem.ts';
import { html, reportLink, sendPage } from './page.ts';
import { sendJson } from './reply.ts';
import type { Context } from './route.ts';

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe('What to change'),
    code: z.enum(PROBLEM_CODES),
    field: z.string().optional().describe('The input at fault'),
  })
  .meta({ id: 'Problem' });

export type ProblemJson = z.output<typeof problemSchema>;

/** RFC 9457. With `about:blank` the title is the status phrase, and `code` tells the kinds apart. */
export const problemJson = ({ status, code, message, members }: Problem): ProblemJson => ({
  type: 'about:blank',
  title: STATUS_CODES[status]!,
  status,
  detail: message,
  code,
  ...members,
});

const PAGE_TITLES: Partial<Record<ProblemCode, string>> = {
  ERR_NOT_FOUND: 'Link not found',
  ERR_URL_EXPIRED: 'Link expired',
  ERR_URL_GONE: 'Link no longer available',
  ERR_URL_MALICIOUS: 'Link blocked',
  ERR_DUPLICATE_REPORT: 'Already reported',
  ERR_RATE_LIMIT: 'Too many requests',
};

export function sendProblem(ctx: Context, problem: Problem, asPage = false): void {
  const { status, code, message, members } = problem;
  if (status === 401) ctx.set('WWW-Authenticate', code === 'ERR_UNAUTHORIZED' ? 'Bearer' : 'Link-Password');
  if (status === 503) ctx.set('Retry-After', '2');
  if (asPage) {
    const content = html`<p>${message}</p>
      ${reportLink(members.report_url as string | undefined)}`;
    return sendPage(ctx, status, PAGE_TITLES[code] ?? 'That did not work', content);
  }
  ctx.status = status;
  sendJson(
    ctx,
    JSON.stringify({ ...problemJson(problem), request_id: ctx.state.requestId }),
    'application/problem+json',
  );
}

/** Answers at once and hangs up, on a request whose body is still arriving. */
export function cutOff(ctx: Context, problem: Problem): void {
  if (ctx.headerSent) return void ctx.req.destroy();
  ctx.set('Connection', 'close');
  ctx.res.once('finish', () => ctx.req.destroy());
  sendProblem(ctx, problem);
}
