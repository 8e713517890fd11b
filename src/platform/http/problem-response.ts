import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { PROBLEM_CODES, type Problem } from '../problem.ts';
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

export function sendProblem(ctx: Context, problem: Problem): void {
  ctx.status = problem.status;
  ctx.type = 'application/problem+json';
  ctx.body = JSON.stringify({ ...problemJson(problem), request_id: ctx.state.requestId });
  if (problem.status === 401)
    ctx.set('WWW-Authenticate', problem.code === 'ERR_UNAUTHORIZED' ? 'Bearer' : 'Link-Password');
  if (problem.status === 503) ctx.set('Retry-After', '2');
}

/** Answers at once and hangs up, on a request whose body is still arriving. */
export function cutOff(ctx: Context, problem: Problem): void {
  if (ctx.headerSent) return void ctx.req.destroy();
  sendProblem(ctx, problem);
  ctx.set('Connection', 'close');
  ctx.res.end(ctx.body as string, () => ctx.req.destroy());
}
