import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { StartError } from './problem.ts';

/** dotenv would take the rest for a comment, where a shell or Docker would not. */
const CUT_AT_HASH = /^[ \t]*(?:export )?(\w+) *= *(?!["'`])\S+#/gm;

/** The variables in `.env`, if there is one. A file that is there and not read would put the defaults in force unnoticed. */
export function readEnvFile(isSetting: (name: string) => boolean): Record<string, string> {
  let text = '';
  try {
    text = readFileSync('.env', 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT') throw new StartError(`Cannot read .env (${code}). Let this user read it, or remove it.`);
  }
  if (text.includes('\0')) throw new StartError('.env is not UTF-8 text. Save it with that encoding.');
  const cut = [...text.matchAll(CUT_AT_HASH)].find(([, name]) => isSetting(name!));
  if (cut) throw new StartError(`${cut[1]} in .env has a "#". Put the value in quotation marks.`);
  return parse(text);
}
