import type { ProblemJson } from '../platform/http/problem-response.ts';

export const EXIT = { refused: 1, usage: 2, notFound: 3, denied: 4, unavailable: 5 };

/** Ends a command with a message and an exit code of its own. */
export class Failure extends Error {
  readonly exitCode: number;
  readonly problem: ProblemJson | undefined;

  constructor(message: string, exitCode: number, problem?: ProblemJson) {
    super(message);
    this.exitCode = exitCode;
    this.problem = problem;
  }
}

export const exitCodeOf = (error: unknown): number => (error instanceof Failure ? error.exitCode : EXIT.refused);

export function messageOf({ message, code, path }: NodeJS.ErrnoException): string {
  return code === 'ENOENT' && path
    ? `There is no such file or folder: ${path.replace(/\.\d+\.partial$/, '')}`
    : message;
}

/** The API names its own parameters; here they have other names. */
function hintFor({ code, detail, field, hosts }: ProblemJson): string {
  if (code === 'ERR_UNAUTHORIZED' && !detail.includes('password'))
    return '\nRun "shorthop login", or set SHORTHOP_TOKEN.';
  if (field === 'date_order') return '\nUse --date-order dmy or --date-order mdy.';
  if (code !== 'ERR_UNMAPPED_HOSTS') return '';
  return `\nUse --map OLD=NEW for each, or --map ${(hosts as string[])[0]}= for the default domain.`;
}

export function failureOf(problem: ProblemJson): Failure {
  const { status, detail } = problem;
  const byStatus = { 401: EXIT.denied, 403: EXIT.denied, 404: EXIT.notFound, 429: EXIT.unavailable }[status];
  return new Failure(detail + hintFor(problem), byStatus ?? (status >= 500 ? EXIT.unavailable : EXIT.refused), problem);
}
