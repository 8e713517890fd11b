import { execFile } from 'node:child_process';
import test from 'ava';
import { outcome } from '../support/http.js';
import { scratchDir } from '../support/processes.js';
import { ADMIN, BIN, PASSWORD, startInstance, startShorthop } from '../support/shorthop.js';

function admin(env, args, input = '') {
  return new Promise((resolve) => {
    const options = { env: { PATH: process.env.PATH, ...env }, cwd: scratchDir() };
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
    const { stdin } = execFile(process.execPath, [BIN, 'admin', ...args], options, done);
    stdin.on('error', () => {}).end(input);
  });
}

const printedPassword = ({ stdout }) => /^Password: (.+)$/m.exec(stdout)[1];

let app;
test.before(async () => (app = await startShorthop(ADMIN)));

test.serial('an account is made, promoted and given a new password, all in the audit trail', async (t) => {
  const email = 'new@example.com';
  const made = await admin(app.env, ['create-user', 'New@Example.com'], ` ${PASSWORD} \r\n`);
  t.deepEqual(made, { code: 0, stdout: `Made the user ${email}.\n`, stderr: '' });
  const token = await app.signIn(email, ` ${PASSWORD} `);
  t.is((await app.get('/admin/users', { token })).status, 403);

  await admin(app.env, ['set-role', email, 'admin']);
  t.is((await app.get('/admin/users', { token })).status, 200);

  const password = printedPassword(await admin(app.env, ['reset-password', email, '--generate']));
  t.is(outcome(await app.get('/links', { token })), '401 ERR_UNAUTHORIZED');
  const { json } = await app.get('/admin/audit', { token: await app.signIn(email, password) });
  t.deepEqual(
    json.items.map(({ actor, action, target, detail }) => [actor, action, target, detail]),
    [
      ['command line', 'change-user', email, 'new password'],
      ['command line', 'change-user', email, 'role: admin'],
      ['command line', 'create-user', email, 'user'],
    ],
  );
});

test.serial('a refusal names its cause, and prints no password', async (t) => {
  const cases = [
    [['create-user', 'nobody'], '', /give an e-mail address/],
    [['create-user', 'short@example.com'], 'short\n', /at least 8 characters/],
    [['create-user', ADMIN.ADMIN_EMAIL], '', /already an account/],
    [['create-user', 'argument@example.com', PASSWORD], '', /too many arguments/],
    [['reset-password', 'missing@example.com'], '', /no account for missing@example\.com/],
  ];
  for (const [args, input, message] of cases) {
    const { code, stdout, stderr } = await admin(app.env, args, input);
    t.regex(stderr, message);
    t.not(code, 0);
    t.is(stdout, '');
  }
});

test.serial('with the private Redis it works before the service runs, two at once, and beside it', async (t) => {
  const env = { DATA_DIR: scratchDir() };
  const [boss] = await Promise.all([
    admin(env, ['create-user', 'boss@example.com', '--admin']),
    admin(env, ['create-user', 'early@example.com'], PASSWORD),
  ]);
  const service = await startInstance(env);
  t.teardown(() => service.stop());
  await service.signIn('boss@example.com', printedPassword(boss));

  t.regex((await admin(env, ['set-role', 'boss@example.com', 'user'])).stderr, /last admin/);
  t.regex(
    (await admin(env, ['list-users'])).stdout,
    /^\S+ +admin +active +boss@example.com\n\S+ +user +active +early@/,
  );
  const lines = (await admin(env, ['list-users', '--json'])).stdout.trim().split('\n');
  t.like(
    lines.map((line) => JSON.parse(line)),
    [{ email: 'boss@example.com', role: 'admin' }, { role: 'user' }],
  );
  t.truthy(await service.signIn('early@example.com'));
});
