import { Argument, type Command } from 'commander';

// Loaded on use, so that client commands start without the server's code.
const actions = () => import('./admin-actions.ts');

const GENERATE = ['--generate', 'generate the password and print it, without asking'] as const;

/** Declares the subcommands of `shorthop admin`. */
export function declareAdmin(admin: Command): void {
  admin.description('manage accounts, on the server').addHelpText(
    'after',
    `
Run these with the service's settings (environment or .env); it need not be running.
A password is asked for, or read from standard input. An empty one is generated and printed.`,
  );

  admin
    .command('create-user <email>')
    .description('make an account')
    .option('--admin', 'make it an admin')
    .option(...GENERATE)
    .action(async (email, options) => (await actions()).createUser(email, options));
  admin
    .command('reset-password <email>')
    .description("set an account's password, and end its sessions")
    .option(...GENERATE)
    .action(async (email, options) => (await actions()).resetPassword(email, options));
  admin
    .command('set-role <email>')
    .addArgument(new Argument('<role>').choices(['user', 'admin']))
    .description('make an account an admin, or a plain user')
    .action(async (email, role) => (await actions()).setRole(email, role));
  admin
    .command('list-users')
    .description('list accounts by e-mail address')
    .option('--json', 'print one JSON object a line')
    .action(async (options) => (await actions()).listUsers(options));
}
