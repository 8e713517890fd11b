import { EXIT, Failure } from '../failure.ts';

export interface FieldOptions {
  url?: string;
  expiry?: string;
  expireAt?: string;
  startAt?: string;
  title?: string;
  tag?: string[];
  password?: boolean;
  maxClicks?: string;
  expiredUrl?: string;
  rules?: string;
  redirectStatus?: string;
  forwardQuery?: boolean;
  publicStats?: boolean;
}

const HOURS_IN = { m: 1 / 60, h: 1, '': 1, d: 24, w: 168 };

const misuse = (option: string, fix: string) => new Failure(`${option}: ${fix}.`, EXIT.usage);

/** Absent leaves a field alone, and empty clears it. */
const parsed = <Value>(text: string | undefined, parse: (text: string) => Value) =>
  text === undefined ? undefined : text ? parse(text) : null;

function hoursIn(text: string): number | null {
  if (text === 'never') return null;
  const [, count, unit] = /^(\d*\.?\d+)([mhdw]?)$/.exec(text) ?? [];
  if (!count) throw misuse('--expiry', 'give hours, a span such as 30m or 7d, or "never"');
  return Number(count) * HOURS_IN[unit as keyof typeof HOURS_IN];
}

const timeIn = (option: string) => (text: string) => {
  const [, day, clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/.exec(text) ?? [];
  const time = new Date(`${day}T${clock}`);
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(time.getTime()) || !new Date(day!).toISOString().startsWith(day!))
    throw misuse(option, 'give a time such as 2030-01-31, "2030-01-31 09:00" or 2030-01-31T09:00:00Z');
  return time.toISOString();
};

function countIn(text: string): number {
  if (!/^\d+$/.test(text)) throw misuse('--max-clicks', 'give a whole number');
  return Number(text);
}

function rulesIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw misuse('--rules', 'give JSON such as [{"os":"ios","url":"https://example.com/app"}]');
  }
}

async function askPassword(): Promise<string> {
  const password = await (await import('../secret-input.ts')).readSecret('Password for the link: ');
  if (!password) throw misuse('--password', 'type a password, or send one on standard input');
  return password;
}

/** The fields of a create or an edit, as the API names them. */
export async function fieldsFrom(options: FieldOptions) {
  return {
    url: options.url,
    expiry: parsed(options.expiry, hoursIn),
    expire_at: parsed(options.expireAt, timeIn('--expire-at')),
    start_at: parsed(options.startAt, timeIn('--start-at')),
    title: options.title,
    tags: options.tag?.filter(Boolean),
    max_clicks: parsed(options.maxClicks, countIn),
    expired_url: parsed(options.expiredUrl, String),
    rules: parsed(options.rules, rulesIn),
    redirect_status: parsed(options.redirectStatus, Number),
    forward_query: options.forwardQuery,
    public_stats: options.publicStats,
    password: options.password ? await askPassword() : options.password === false ? null : undefined,
  };
}
