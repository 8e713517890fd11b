import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { readEnvFile } from './env-file.ts';
import { isAddressRange } from './http/client-address.ts';
import { StartError } from './problem.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time.ts';

const PERIODS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const RATE = /^([1-9]\d{0,9})\/([1-9]\d{0,5})?([smhd])$/;

export interface Rate {
  limit: number;
  periodMs: number;
}

function parseRate(text: string): Rate | null {
  const [, limit, count = 1, unit = ''] = RATE.exec(text) ?? [];
  return limit ? { limit: Number(limit), periodMs: Number(count) * PERIODS[unit]! } : null;
}

function platformDataDir(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'shorthop');
  return join(LOCALAPPDATA || XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'shorthop');
}

const parses = (pattern: RegExp) => (text: string) => pattern.test(text) && URL.canParse(text);
const text = (allowed: string, holds: (text: string) => boolean) => z.string().refine(holds, allowed);
const secret = (length: number) => z.string().min(length, `at least ${length} characters`).optional();
const flag = (fallback: boolean) => z.stringbool('true or false').default(fallback);
const choice = <const Value extends string>(fallback: Value, ...others: Value[]) =>
  z.enum([fallback, ...others], [fallback, ...others].join(' or ')).default(fallback);
const whole = (min: number, max: number, fallback: number) =>
  z.coerce.number(`a whole number from ${min} to ${max}`).int().min(min).max(max).default(fallback);
const positive = (max: number, fallback: number) =>
  z.coerce.number(`a number above 0, up to ${max}`).positive().max(max).default(fallback);
const rate = (fallback: string) =>
  text('COUNT/PERIOD such as 10/30m (s, m, h or d), or off', (value) => value === 'off' || RATE.test(value))
    .transform(parseRate)
    .prefault(fallback);
const list = (allowed: string, holds: (item: string) => boolean, fallback = '') =>
  z
    .string()
    .transform((value) => value.split(/[\s,]+/).filter(Boolean))
    .refine((items) => items.every(holds), `a comma-separated list of ${allowed}`)
    .prefault(fallback);
const httpUrl = text('an http(s) URL with no query', parses(/^https?:\/\/[^?#@]+$/i));
const redisUrl = text('a redis://, rediss:// or unix:// URL', (value) => /^(rediss?|unix):\/\/./.test(value));

export const settingsSchema = z.object({
  PORT: whole(1, 65535, 3000),
  HOST: z.string().default('127.0.0.1'),
  BASE_URL: httpUrl.optional(),
  TRUSTED_PROXIES: list('addresses (IPv4 without ::ffff:), CIDR ranges, loopback or private', isAddressRange),
  ALLOWED_ORIGINS: list(
    'origins such as https://example.com, or *',
    (item) => item === '*' || parses(/^https?:\/\/[^/*]+\/?$/i)(item),
    '*',
  ).transform((items) => items.map((item) => URL.parse(item)?.origin ?? item)),
  ROLES: list('api, redirector and worker', (item) => /^(api|redirector|worker)$/.test(item), 'api,redirector,worker'),
  // Redis and the click worker need about as much CPU again as the serving processes.
  WORKERS: whole(1, 256, Math.min(8, Math.max(1, availableParallelism() >> 1))),
  LOG_LEVEL: choice('info', 'debug', 'warn', 'error', 'silent'),
  METRICS_TOKEN: secret(1),

  REDIS_URL: redisUrl.optional(),
  QUOTA_REDIS_URL: redisUrl.optional(),
  REDIS_MODE: choice('standalone', 'sentinel', 'cluster'),
  REDIS_SENTINEL_NAME: z.string().default('mymaster'),
  ALLOW_VOLATILE_REDIS: flag(false),
  DATA_DIR: text('a path with no variable in it, such as ~/shorthop', (path) => !/\$[{A-Za-z]/.test(path))
    .default(platformDataDir)
    .transform((path) => resolve(path.replace(/^~(?=\/|$)/, homedir))),
  REDIS_FSYNC: choice('always', 'everysec'),

  DEFAULT_EXPIRY_HOURS: positive(876_000, 24),
  MAX_ANONYMOUS_EXPIRY_HOURS: positive(876_000, 8760),
  ALLOW_ANONYMOUS: flag(true),
  ALLOW_PRIVATE_DESTINATIONS: flag(false),

  REGISTRATION: choice('closed', 'open'),
  ADMIN_EMAIL: z.email('an e-mail address').optional(),
  ADMIN_PASSWORD: z.string('8 to 256 characters').min(8).max(256).optional(),
  JWT_SECRET: secret(32),
  OIDC_ISSUER: httpUrl.optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OIDC_ALLOWED: list('e-mail addresses, @domains or *', (item) => /^(\*|[^@]*@[^@]+)$/.test(item)),

  QUOTA_CREATE: rate('10/30m'),
  QUOTA_REPORT: rate('3/1m'),
  QUOTA_LOGIN: rate('10/15m'),
  QUOTA_ACCOUNT_CREATE: rate('1000/24h'),
  QUOTA_API: rate('60/1m'),
  QUOTA_ACCOUNT: rate('600/1m'),
  QUOTA_REDIRECT: rate('1200/1m'),

  ANALYTICS_RETENTION_DAYS: whole(1, 3650, 90),
  CLICK_BACKLOG_MB: positive(65_536, 256),
  GEOIP_FILE: z.string().optional(),

  REPORT_AUTO_BLOCK_THRESHOLD: whole(1, 1000, 5),
  VIRUSTOTAL_API_KEY: z.string().optional(),
  VIRUSTOTAL_URL: httpUrl.default('https://www.virustotal.com/api/v3'),
  VT_SCAN_ALL: flag(false),
  VT_TIMEOUT_SECONDS: positive(60, 2),
  VT_MIN_POSITIVES: whole(1, 100, 2),
  VT_CACHE_TTL_HOURS: positive(8760, 24),
  VT_RESCAN_INTERVAL_HOURS: positive(8760, 6),
  VT_QUOTA_MINUTE: whole(1, 1e6, 4),
  VT_QUOTA_DAY: whole(1, 1e9, 500),
});

type Given = z.output<typeof settingsSchema>;

export interface Settings extends Given {
  /** What short URLs start with, without a trailing slash. */
  baseUrl: string;
  /** The path of `baseUrl`: empty, or such as `/s`. */
  basePath: string;
}

const NEEDS: [keyof Given, ...(keyof Given)[]][] = [
  ['ADMIN_EMAIL', 'ADMIN_PASSWORD'],
  ['ADMIN_PASSWORD', 'ADMIN_EMAIL'],
  ['OIDC_ISSUER', 'OIDC_CLIENT_ID', 'OIDC_ALLOWED'],
];

function conflictsIn(settings: Given): string[] {
  const isSet = (name: keyof Given) => [settings[name] ?? []].flat().length > 0;
  const conflicts = NEEDS.filter(([name]) => isSet(name)).flatMap(([name, ...needed]) =>
    needed.filter((other) => !isSet(other)).map((other) => `${other} must be set when ${name} is`),
  );
  if (settings.REDIS_MODE !== 'standalone' && !settings.REDIS_URL) {
    conflicts.push(`REDIS_URL must list the nodes when REDIS_MODE is ${settings.REDIS_MODE}`);
  }
  if (settings.DEFAULT_EXPIRY_HOURS > settings.MAX_ANONYMOUS_EXPIRY_HOURS) {
    conflicts.push('DEFAULT_EXPIRY_HOURS must be at most MAX_ANONYMOUS_EXPIRY_HOURS');
  }
  if (settings.ROLES.length === 0) conflicts.push('ROLES must name at least one of api, redirector and worker');
  return conflicts;
}

/** The last source with a value wins, and an empty one is the same as none. Errors never repeat a value, which may be a secret. */
export function parseSettings(...sources: Record<string, string | undefined>[]): Settings {
  const { data, error } = settingsSchema.safeParse(
    Object.fromEntries(sources.flatMap(Object.entries).filter(([, value]) => value)),
  );
  const faults = data
    ? conflictsIn(data)
    : error.issues.map((issue) => `${String(issue.path[0])} must be ${issue.message}`);
  if (!data || faults.length > 0) throw new StartError(faults.map((fault) => `${fault}.`).join('\n'));

  const base = new URL(data.BASE_URL ?? `http://localhost:${data.PORT}`);
  const basePath = base.pathname.replace(/\/+$/, '');
  return { ...data, baseUrl: base.origin + basePath, basePath };
}

export function loadSettings(): Settings {
  const inFile = readEnvFile((name) => name in settingsSchema.shape);
  return parseSettings(inFile, process.env);
}
