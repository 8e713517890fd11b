import { SignJWT } from 'jose/jwt/sign';
import { jwtVerify } from 'jose/jwt/verify';
import { SECOND } from '../platform/time.ts';
import type { AccountStore } from './store.ts';

export type Signer = ReturnType<typeof createSigner>;

/** Signs and checks JWTs. The audience keeps a token made for one purpose from serving another. */
export function createSigner(store: AccountStore, configuredSecret: string | undefined) {
  let secret = configuredSecret;
  const key = async () => Buffer.from((secret ??= await store.signingKey()));

  return {
    async sign(audience: string, claims: Record<string, string>, lifeMs: number): Promise<string> {
      return new SignJWT(claims)
        .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
        .setAudience(audience)
        .setIssuedAt()
        .setExpirationTime(`${lifeMs / SECOND}s`)
        .sign(await key());
    },

    async verify<Claims>(audience: string, token: string): Promise<(Claims & { exp: number }) | undefined> {
      const verified = await jwtVerify(token, await key(), { audience, algorithms: ['HS256'] }).catch(() => undefined);
      return verified?.payload as (Claims & { exp: number }) | undefined;
    },
  };
}
