import { InvalidArgumentError, Option, type Command } from 'commander';

// Only the command that runs is loaded, which keeps every start quick.
const run =
  <Name extends string>(load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<void>>>, name: Name) =>
  async (...args: unknown[]) =>
    (await load())[name](...(args as never[]));

const shorten = () => import('./commands/shorten.ts');
const links = () => import('./commands/links.ts');
const login = () => import('./commands/login.ts');

const repeated = (value: string, before: string[] = []) => [...before, value];

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

function withLinkFields(command: Command): Command {
  return command
    .option('-e, --expiry <hours>', 'hours from now, a span such as 30m or 7d, or "never"')
    .option('--expire-at <time>', 'such as 2030-01-31T09:00:00Z; local time without a zone')
    .option('--start-at <time>', 'when the link starts to work')
    .option('--title <text>')
    .option('-t, --tag <tag>', 'repeat for more', repeated)
    .option('--password', 'ask for a password that visitors must give')
    .option('--max-clicks <count>')
    .option('--expired-url <url>', 'where visitors go after the end')
    .option('--rules <json>', 'redirect rules, as in the API')
    .addOption(new Option('--redirect-status <code>').choices(['301', '302', '307', '308']))
    .option('--forward-query', "pass a visit's query on")
    .option('--public-stats', 'let anyone see the stats');
}

export function declareClient(program: Command): void {
  const command = (usage: string, description: string) =>
    program.command(usage).description(description).option('--json', 'print JSON');
  const aboutLinks = (usage: string, description: string) =>
    command(usage, description).option('-d, --domain <host>', 'a domain other than the default');

  withLinkFields(aboutLinks('shorten [urls...]', 'shorten URLs, given here or one to a line on standard input'))
    .option('-a, --alias <alias>', 'the code to use')
    .option('--reuse', 'give your existing link to the URL, if there is one')
    .action(run(shorten, 'shorten'));

  aboutLinks('list', 'list your links, newest first')
    .option('-q, --search <text>', 'in the code, destination or title')
    .option('-t, --tag <tag>')
    .option('--status <status>', 'active, scheduled, expired, exhausted, deleted, blocked or inactive')
    .option('-n, --limit <count>', 'how many', wholeNumber, 50)
    .option('--all', 'no limit')
    .action(run(links, 'list'));

  aboutLinks('show <link>', 'show a link, named by its code or short URL').action(run(links, 'show'));

  withLinkFields(aboutLinks('edit <link>', 'change a link; an empty value clears a field').option('--url <url>'))
    .option('--no-password')
    .option('--no-forward-query')
    .option('--no-public-stats')
    .option('--restore', 'undo a delete')
    .action(run(links, 'edit'));

  aboutLinks('delete [links...]', 'delete links, given here or one to a line on standard input').action(
    run(links, 'remove'),
  );

  aboutLinks('stats <link>', "show a link's clicks")
    .option('--from <date>', 'such as 2030-01-31; 30 days are shown without it')
    .option('--to <date>')
    .option('--tz <zone>', "an IANA time zone; this computer's without it")
    .action(run(() => import('./commands/stats.ts'), 'stats'));

  program
    .command('qr <link>')
    .description("show a link's QR code, or save it")
    .option('-d, --domain <host>', 'a domain other than the default')
    .option('-o, --output <file>', 'a .png or .svg file')
    .option('--size <pixels>', 'of the file', wholeNumber)
    .action(run(() => import('./commands/qr.ts'), 'qr'));

  command('import [file]', "import another shortener's export, a CSV, a list of URLs or a backup")
    .option('--dry-run', 'report the same, and write nothing')
    .option('--map <old=new>', 'send the links of a host to a domain; "old=" for the default', repeated)
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2030').choices(['dmy', 'mdy']))
    .option('--tz <zone>', 'the IANA zone of times that name none; UTC without it')
    .action(run(() => import('./commands/import.ts'), 'importFile'));

  program
    .command('export')
    .description('export your links, or back up the instance')
    .option('-o, --output <file>', 'standard output without it')
    .addOption(new Option('-f, --format <format>', "by the file's name without it").choices(['csv', 'jsonl']))
    .option('--instance', "everything, for an admin: every user's links, accounts and blocks")
    .action(run(() => import('./commands/export.ts'), 'exportLinks'));

  program
    .command('login [server]')
    .description('sign in, and save an API key for later commands')
    .option('--email <address>')
    .option('--key', 'ask for an API key in place of a password')
    .action(run(login, 'login'));

  program
    .command('logout')
    .description('forget the saved key, and revoke it if login made it')
    .action(run(login, 'logout'));
}
