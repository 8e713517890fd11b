import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { Problem } from '../platform/problem.ts';
import type { Redis } from '../platform/redis/redis.ts';
import { digest } from '../platform/secrets.ts';
import { DAY } from '../platform/time.ts';
import type { Draft } from './links.ts';

export const IDEMPOTENCY_HEADER = {
  'Idempotency-Key': 'A random value. For a day, a retry with it gives the first result.',
};

export interface Attempt {
  draft: Draft;
  /** Whether the draft is known to have been stored. */
  done?: true;
}

// An attempt holds a manage token, so it is encrypted under the Idempotency-Key, which only the client keeps.
function seal(text: string, secret: Buffer): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', secret, nonce);
  const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), sealed]).toString('base64');
}

function unseal(sealed: string, secret: Buffer): string {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', secret, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
}

export type AttemptMemo = ReturnType<typeof createAttemptMemo>;

/**
 * Remembers, for a day, the draft that a caller's Idempotency-Key stands for. The draft is noted before it is stored,
 * and storing it twice makes one link, so a retry is safe wherever the first try stopped.
 */
export function createAttemptMemo(redis: Redis, callerId: string, idempotencyKey: string, body: unknown) {
  if (idempotencyKey.length > 255) throw new Problem('ERR_INVALID_BODY', 'Idempotency-Key has at most 255 characters.');
  const key = `once:${digest(`name ${callerId} ${idempotencyKey}`)}`;
  const secret = hash('sha256', `secret ${callerId} ${idempotencyKey}`, 'buffer');
  const fingerprint = digest(JSON.stringify(body));

  const write = (attempt: Partial<Attempt>, ...options: string[]) =>
    redis.send<string | null>(
      'SET',
      key,
      seal(JSON.stringify({ ...attempt, fingerprint }), secret),
      'PX',
      DAY,
      ...options,
    );

  function open(sealed: string | null): Attempt | undefined {
    if (sealed === null) return undefined;
    const attempt = JSON.parse(unseal(sealed, secret)) as Attempt & { fingerprint: string };
    if (attempt.fingerprint === fingerprint) return attempt;
    throw new Problem('ERR_IDEMPOTENCY_MISMATCH', 'This Idempotency-Key was used with another body. Use a new key.');
  }

  return {
    recall: async () => open(await redis.send<string | null>('GET', key)),
    /** Notes the draft, unless a parallel try was first; gives whichever holds. */
    begin: async (draft: Draft): Promise<Attempt> => open(await write({ draft }, 'NX', 'GET')) ?? { draft },
    /** Ties the key to the body alone, for a request of many drafts. */
    claim: async () => void open(await write({}, 'NX', 'GET')),
    note: (attempt: Attempt) => write(attempt),
    forget: () => redis.send('DEL', key),
  };
}
