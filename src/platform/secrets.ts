import { hash, timingSafeEqual } from 'node:crypto';

/** The start of a text's SHA-256, six bits a character. For random tokens and key names; never for passwords. */
export const digest = (text: string, length = 22): string => hash('sha256', text, 'base64url').slice(0, length);

export const sameSecret = (a: string, b: string): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));
