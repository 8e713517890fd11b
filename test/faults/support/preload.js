import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../../support/processes.js';

/** The setting under which every process and thread of an instance first runs this CommonJS source. */
export function preloading(source) {
  const file = join(scratchDir(), 'preload.cjs');
  writeFileSync(file, source);
  return { NODE_OPTIONS: `--require ${JSON.stringify(file)}` };
}
