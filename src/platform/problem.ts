const STATUS_BY_CODE = {
  ERR_INVALID_BODY: 400,
  ERR_UNKNOWN_FIELDS: 400,
  ERR_INVALID_QUERY: 400,
  ERR_INVALID_URL: 400,
  ERR_INVALID_ALIAS: 400,
  ERR_INVALID_EXPIRY: 400,
  ERR_INVALID_REASON: 400,
  ERR_INVALID_FILE: 400,
  ERR_UNMAPPED_HOSTS: 400,
  ERR_BASE_URL_UNSET: 400,
  ERR_UNAUTHORIZED: 401,
  ERR_PASSWORD_REQUIRED: 401,
  ERR_FORBIDDEN: 403,
  ERR_NOT_FOUND: 404,
  ERR_METHOD_NOT_ALLOWED: 405,
  ERR_REQUEST_TIMEOUT: 408,
  ERR_ALIAS_TAKEN: 409,
  ERR_DUPLICATE_REPORT: 409,
  ERR_EMAIL_TAKEN: 409,
  ERR_LAST_ADMIN: 409,
  ERR_CONFLICT: 409,
  ERR_URL_EXPIRED: 410,
  ERR_URL_GONE: 410,
  ERR_BODY_TOO_LARGE: 413,
  ERR_UNSUPPORTED_MEDIA_TYPE: 415,
  ERR_ALIAS_RESERVED: 422,
  ERR_URL_HAS_CREDENTIALS: 422,
  ERR_URL_PRIVATE_IP: 422,
  ERR_URL_SELF_REF: 422,
  ERR_URL_HOMOGRAPH: 422,
  ERR_URL_BLOCKED: 422,
  ERR_URL_MALICIOUS: 422,
  ERR_IDEMPOTENCY_MISMATCH: 422,
  ERR_RATE_LIMIT: 429,
  ERR_INTERNAL: 500,
  ERR_STORE_UNAVAILABLE: 503,
  ERR_OVERLOADED: 503,
  ERR_PROVIDER_UNAVAILABLE: 503,
} as const;

export type ProblemCode = keyof typeof STATUS_BY_CODE;
export const PROBLEM_CODES = Object.keys(STATUS_BY_CODE) as ProblemCode[];

/** Further members of the response. `field` names the input at fault; `status` overrides the code's usual one. */
export interface ProblemMembers {
  field?: string;
  status?: number;
  [member: string]: unknown;
}

/** A refusal that the caller can act on. Its message is the response's `detail` and says what to change. */
export class Problem extends Error {
  readonly code: ProblemCode;
  readonly status: number;
  readonly members: ProblemMembers;

  constructor(code: ProblemCode, detail: string, members: ProblemMembers = {}) {
    // Refusals are routine and never logged with a stack, whose capture would cost more than the rest of one.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(detail);
    Error.stackTraceLimit = stackTraceLimit;
    this.code = code;
    this.status = members.status ?? STATUS_BY_CODE[code];
    this.members = members;
  }
}

export const isProblem = (error: unknown, code: ProblemCode): error is Problem =>
  error instanceof Problem && error.code === code;

/** A reason why the service cannot start, printed without a stack. */
export class StartError extends Error {}
