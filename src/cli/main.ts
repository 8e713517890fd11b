#!/usr/bin/env node
import { program } from 'commander';
import { packageVersion } from '../platform/version.ts';
import { declareAdmin } from './admin.ts';
import { declareClient } from './client-commands.ts';
import { EXIT, exitCodeOf, messageOf } from './failure.ts';
import { warn } from './output.ts';

const FOOTER = `
The server is SHORTHOP_URL, else that of the last login, else http://localhost:3000.
The token is SHORTHOP_TOKEN, else the one that login saved for that server.

Exit codes: 0 done, 1 refused or partly failed, 2 wrong usage, 3 no such link,
4 not signed in or not allowed, 5 server unreachable or busy.`;

// The reader has had enough, as after `| head`.
function endOnClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
}

program
  .name('shorthop')
  .description('A self-hosted URL shortener, and its client')
  .version(packageVersion())
  .addHelpText('after', FOOTER)
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage))
  .hook('preAction', (_, command) => {
    if (command.name() !== 'serve') process.stdout.on('error', endOnClosedPipe);
  });

program
  .command('serve')
  .description('run the service')
  .action(async () => (await import('../server/serve.ts')).serve());
declareClient(program);
declareAdmin(program.command('admin'));

await program.parseAsync().catch((error: Error) => {
  // These are slips in Shorthop itself, where the stack is what a bug report needs.
  const isBug = error instanceof TypeError || error instanceof ReferenceError;
  for (const line of (isBug ? error.stack! : messageOf(error)).split('\n')) warn(line);
  process.exit(exitCodeOf(error));
});
