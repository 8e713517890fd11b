import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';

/** One line of standard input, or '' if there is none. A terminal shows the prompt, and not what is typed. */
export async function readSecret(prompt: string): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal });
  if (terminal) process.stderr.write(prompt);

  const line = await new Promise<string | undefined>((resolve) => {
    lines.on('line', resolve).on('SIGINT', () => resolve(undefined));
    lines.on('close', () => resolve(terminal ? undefined : ''));
  });
  lines.close();
  if (terminal) process.stderr.write('\n');
  else process.stdin.destroy();
  if (line === undefined) throw new Error('Cancelled.');
  return line;
}
