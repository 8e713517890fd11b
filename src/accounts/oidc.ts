import type { Configuration } from 'openid-client';
import { Problem } from '../platform/problem.ts';
import type { Settings } from '../platform/settings.ts';
import { newAccount, reclaimed, type Account } from './account.ts';
import { emailSchema } from './schemas.ts';
import type { AccountStore } from './store.ts';

/** What the browser keeps, signed, between the start of a sign-in and its return. */
export type Pending = Record<'verifier' | 'state' | 'nonce', string>;

const TIMEOUT_SECONDS = 10;

function isAllowed(allowed: string[], email: string): boolean {
  return allowed.some((entry) => [email, email.slice(email.lastIndexOf('@')), '*'].includes(entry.toLowerCase()));
}

/** Sign-in by authorization code with PKCE. The library is loaded at the first use. */
export function createOidc(store: AccountStore, settings: Settings) {
  const redirectUri = `${settings.baseUrl}/api/v1/account/oidc/callback`;
  let discovered: Configuration | undefined;

  async function provider() {
    const { OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET } = settings;
    if (!OIDC_ISSUER) throw new Problem('ERR_NOT_FOUND', 'Single sign-on is not set up here. See OIDC_ISSUER.');
    const client = await import('openid-client');
    const auth = OIDC_CLIENT_SECRET ? client.ClientSecretBasic(OIDC_CLIENT_SECRET) : client.None();
    const options = {
      timeout: TIMEOUT_SECONDS,
      execute: OIDC_ISSUER.startsWith('http:') ? [client.allowInsecureRequests] : [],
    };
    discovered ??= await client
      .discovery(new URL(OIDC_ISSUER), OIDC_CLIENT_ID!, undefined, auth, options)
      .catch((error: Error) => {
        throw new Problem(
          'ERR_PROVIDER_UNAVAILABLE',
          `The sign-in provider at OIDC_ISSUER cannot be used: ${error.message}.`,
        );
      });
    return { client, config: discovered };
  }

  async function identify(query: string, { verifier, state, nonce }: Pending) {
    const { client, config } = await provider();
    try {
      const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
      const tokens = await client.authorizationCodeGrant(config, new URL(`${redirectUri}?${query}`), checks);
      const claims = tokens.claims()!;
      return claims.email ? claims : await client.fetchUserInfo(config, tokens.access_token, claims.sub);
    } catch (error) {
      throw new Problem(
        'ERR_UNAUTHORIZED',
        `The provider did not confirm the sign-in: ${(error as Error).message}. Start again.`,
      );
    }
  }

  return {
    async start(): Promise<{ url: string; pending: Pending }> {
      const { client, config } = await provider();
      const pending = {
        verifier: client.randomPKCECodeVerifier(),
        state: client.randomState(),
        nonce: client.randomNonce(),
      };
      const url = client.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope: 'openid email',
        state: pending.state,
        nonce: pending.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(pending.verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, pending };
    },

    async finish(query: string, pending: Pending): Promise<Account> {
      const claims = await identify(query, pending);
      const email = emailSchema.safeParse(claims.email).data;
      if (!email || claims.email_verified !== true)
        throw new Problem('ERR_FORBIDDEN', 'The provider gave no verified e-mail address.');
      if (!isAllowed(settings.OIDC_ALLOWED, email))
        throw new Problem('ERR_FORBIDDEN', `${email} may not sign in here. Ask the operator to allow it.`);

      const oidcSubject = `${settings.OIDC_ISSUER} ${claims.sub}`;
      const existing = await store.findByEmail(email);
      if (!existing) return store.add(newAccount({ email, role: 'user', origin: 'oidc', oidcSubject }));
      return store.update(existing.id, (account) => {
        if (account.disabled) throw new Problem('ERR_FORBIDDEN', 'This account is disabled.');
        // An address that the provider has handed to someone new must not open the old holder's account.
        if (account.oidcSubject?.startsWith(`${settings.OIDC_ISSUER} `) && account.oidcSubject !== oidcSubject) {
          throw new Problem('ERR_FORBIDDEN', 'This address belongs to the account of another person at the provider.');
        }
        return { ...reclaimed(account, 'oidc'), oidcSubject };
      });
    },
  };
}
