#!/usr/bin/env node
import { program } from 'commander';
import { declareAdmin } from './admin.ts';

program.name('shorthop');
program.command('serve').action(async () => (await import('../server/serve.ts')).serve());
declareAdmin(program.command('admin'));
await program.parseAsync().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
