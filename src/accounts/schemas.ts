import isEmailModule from 'validator/lib/isEmail.js';
import { z } from 'zod';
import { isoTime } from '../platform/time.ts';
import type { Account } from './account.ts';

const isEmail = isEmailModule.default;

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .refine((text) => !/[\s\p{C}]/u.test(text) && isEmail(text, { require_tld: false }), 'give an e-mail address');

export const newPassword = z.string().min(8, 'use at least 8 characters').max(256);
export const givenPassword = z.string().max(256);
export const role = z.enum(['user', 'admin']);
export const asCookie = z.boolean().optional().describe('Keep the session in an HttpOnly cookie, and give no token');

export const userSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role,
    origin: z.enum(['admin', 'oidc', 'self']).describe('Made by an admin, let in by OIDC, or self-registered'),
    created_at: z.string(),
    has_password: z.boolean(),
    disabled: z.boolean(),
    links_blocked: z.boolean(),
  })
  .meta({ id: 'User' });

export const sessionSchema = z.object({
  token: z.string().optional().describe('A JWT, good for 7 days'),
  user: userSchema,
});
export const keySchema = z.object({
  id: z.string(),
  name: z.string(),
  created_at: z.string(),
  last_used_at: z.string().nullable(),
});

export const instanceSchema = z.object({
  base_url: z.string(),
  needs_setup: z.boolean().describe('There is no admin yet'),
  registration_open: z.boolean(),
  oidc: z.boolean(),
  allow_anonymous: z.boolean(),
  default_expiry_hours: z.number(),
  max_anonymous_expiry_hours: z.number(),
  user: userSchema.nullable(),
  create_quota: z.object({ limit: z.int(), remaining: z.int(), reset_at: z.string() }).nullable(),
});

export type UserJson = z.output<typeof userSchema>;
export type SessionJson = z.output<typeof sessionSchema>;
export type KeyJson = z.output<typeof keySchema>;
export type InstanceJson = z.output<typeof instanceSchema>;

export const userJson = (account: Account): UserJson => ({
  id: account.id,
  email: account.email,
  role: account.role,
  origin: account.origin,
  created_at: isoTime(account.createdAt),
  has_password: account.passwordHash !== undefined,
  disabled: account.disabled ?? false,
  links_blocked: account.linksBlocked ?? false,
});
