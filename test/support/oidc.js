import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { freePort } from './processes.js';

const SIGN_IN_PAGE =
  '<!doctype html><title>Provider</title><form method="post"><input name="login" aria-label="E-mail"><button type="submit">Sign in</button></form>';

/**
 * A real OpenID provider on loopback, where any address signs in. Typed as `subject|address` it gets that subject, and
 * one that starts with "unverified" is not verified. Shorthop is told to allow example.com.
 */
export async function startProvider(redirectUri) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const emails = new Map();
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'shorthop', client_secret: 'client secret', redirect_uris: [redirectUri] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie key'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: emails.get(sub), email_verified: !emails.get(sub).startsWith('unverified') }),
    }),
  });

  async function interact(request, response) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(SIGN_IN_PAGE);
    const typed = new URLSearchParams(Buffer.concat(await request.toArray()).toString()).get('login');
    const [accountId, email = accountId] = typed.split('|');
    emails.set(accountId, email);
    const grant = new provider.Grant({ accountId, clientId: 'shorthop' });
    grant.addOIDCScope('openid email');
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const serve = provider.callback();
  const server = createServer((request, response) =>
    (request.url.startsWith('/interaction/') ? interact : serve)(request, response),
  );
  await once(server.listen(port, '127.0.0.1').unref(), 'listening');
  server.on('connection', (socket) => socket.unref());
  return {
    port,
    env: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: 'shorthop',
      OIDC_CLIENT_SECRET: 'client secret',
      OIDC_ALLOWED: '@example.com',
    },
  };
}
