import type { ProblemJson } from '../../platform/http/problem-response.ts';
import { withQuery, type Query } from './router.ts';

export interface PageJson<Item> {
  items: Item[];
  next_cursor: string | null;
}

export class ApiError extends Error {
  readonly problem: ProblemJson;

  constructor(problem: ProblemJson) {
    super(problem.detail);
    this.problem = problem;
  }
}

export const problemOf = (error: unknown): ProblemJson | undefined =>
  error instanceof ApiError ? error.problem : undefined;
export const isUnauthorized = (error: unknown): boolean => problemOf(error)?.status === 401;

interface Options {
  query?: Query;
  /** A file goes as it is, anything else as JSON. */
  body?: object;
  /** A manage token, in place of the session cookie. */
  token?: string;
  accept?: string;
  signal?: AbortSignal;
}

/** Tells the session when the server refuses its cookie. */
export const refusals = new EventTarget();

export const apiUrl = (path: string, query?: Query): string => withQuery(`api/v1${path}`, query);

export async function send(method: string, path: string, options: Options = {}): Promise<Response> {
  const { query, body, token, accept = 'application/json', signal } = options;
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(apiUrl(path, query), {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      accept,
      ...(body && { 'content-type': isJson ? 'application/json' : 'application/octet-stream' }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
  }).catch(() => {
    throw new Error('The server cannot be reached. Check your connection and try again.');
  });

  if (response.ok) return response;
  if (response.status === 401 && !token) refusals.dispatchEvent(new Event('unauthorized'));
  // A proxy in front may answer with a page of its own.
  if (!response.headers.get('content-type')?.includes('problem+json'))
    throw new Error(`The server answered with status ${response.status}.`);
  throw new ApiError((await response.json()) as ProblemJson);
}

const jsonCall =
  (method: string) =>
  async <Reply = void>(path: string, options?: Options): Promise<Reply> => {
    const response = await send(method, path, options);
    return (response.status === 204 ? undefined : await response.json()) as Reply;
  };

export const api = {
  get: jsonCall('GET'),
  post: jsonCall('POST'),
  patch: jsonCall('PATCH'),
  delete: jsonCall('DELETE'),
};
