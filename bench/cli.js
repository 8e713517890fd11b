import { spawnSync } from 'node:child_process';
import { scratchDir, times } from '../test/support/processes.js';
import { BIN, PASSWORD } from '../test/support/shorthop.js';
import { median, ms, timed } from './measure.js';

/** The median time of every command, from start to exit. Import and export are of an account with few links. */
export async function cli({ app, codes, token }) {
  const user = await app.newUser();
  const home = scratchDir();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    REDIS_URL: app.env.REDIS_URL,
    SHORTHOP_URL: `http://127.0.0.1:${app.port}`,
  };
  const commands = {
    'Bare Node': () => ({ node: ['-e', ''] }),
    shorten: (n) => ({ args: [`example.org/cli/${n}`] }),
    list: () => ({}),
    show: () => ({ args: [codes[0]] }),
    edit: () => ({ args: [codes[0], '--title', 'Timed'] }),
    delete: (n) => ({ args: [codes.at(-1 - n)] }),
    stats: () => ({ args: [codes[0]] }),
    qr: () => ({ args: [codes[0]] }),
    import: (n) => ({ input: times(100, (at) => `https://example.org/cli/${n}/${at}`).join('\n'), as: user.token }),
    export: () => ({ as: user.token }),
    login: () => ({ args: ['--email', user.email], input: PASSWORD, as: '' }),
    admin: () => ({ args: ['list-users'] }),
  };

  const results = {};
  for (const [name, prepare] of Object.entries(commands)) {
    const took = [];
    for (const { args = [], node = [BIN, name, ...args], input, as = token } of times(7, prepare)) {
      const execute = () => {
        const { status, stderr } = spawnSync(process.execPath, node, {
          cwd: home,
          input,
          env: { ...env, SHORTHOP_TOKEN: as },
        });
        if (status !== 0) throw new Error(`shorthop ${name}: ${stderr}`);
      };
      took.push(await timed(execute));
    }
    results[name] = ms(median(took));
  }
  return results;
}
