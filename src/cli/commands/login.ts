import { hostname } from 'node:os';
import { createInterface } from 'node:readline/promises';
import type { SessionJson, UserJson } from '../../accounts/schemas.ts';
import { connect, defaultServer, serverAt } from '../client/api.ts';
import { readLogins, saveLogins, type Logins } from '../client/saved.ts';
import { EXIT, Failure } from '../failure.ts';
import { print, warn } from '../output.ts';
import { readSecret } from '../secret-input.ts';

type Login = Logins['servers'][string];

async function askEmail(): Promise<string> {
  if (!process.stdin.isTTY) throw new Failure('Give --email, with the password on standard input.', EXIT.usage);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return terminal.question('E-mail address: ').finally(() => terminal.close());
}

/** A session ends after a week, so it is used only to make a key. */
async function keyByPassword(server: string, email: string): Promise<Login> {
  const json = { email, password: await readSecret('Password: ') };
  const { token } = await connect(server, '').send<SessionJson>('POST', '/account/login', { json });
  const api = connect(server, token);
  const name = `Command line on ${hostname()}`.slice(0, 100);
  const { id, key } = await api.send<{ id: string; key: string }>('POST', '/account/keys', { json: { name } });
  await api.send('POST', '/account/logout');
  return { token: key, keyId: id };
}

async function revoke(server: string, login: Login | undefined): Promise<void> {
  if (!login?.keyId) return;
  await connect(server, login.token)
    .send('DELETE', `/account/keys/${login.keyId}`)
    .catch((error: Failure) => {
      if (error.exitCode !== EXIT.denied) warn(`The old key could not be revoked. ${error.message}`);
    });
}

export async function login(typed: string | undefined, options: { email?: string; key?: boolean }): Promise<void> {
  const server = typed ? serverAt(typed) : defaultServer();
  const fresh = options.key
    ? { token: (await readSecret('API key: ')).trim() }
    : await keyByPassword(server, options.email ?? (await askEmail()));
  const { email } = await connect(server, fresh.token).send<UserJson>('GET', '/account');

  const { servers } = readLogins();
  saveLogins({ current: server, servers: { ...servers, [server]: fresh } });
  if (servers[server]?.token !== fresh.token) await revoke(server, servers[server]);
  print(`Signed in to ${server} as ${email}`);
}

export async function logout(): Promise<void> {
  const [server, logins] = [defaultServer(), readLogins()];
  const { [server]: saved, ...servers } = logins.servers;
  if (!saved) return print(`Not signed in to ${server}`);
  saveLogins({ ...logins, servers });
  await revoke(server, saved);
  print(`Signed out of ${server}`);
}
