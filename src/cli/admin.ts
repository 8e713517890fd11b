import type { Command } from 'commander';

/** Declares the subcommands of `shorthop admin`. */
export function declareAdmin(admin: Command): void {
  admin.description('manage accounts, on the server');
}
