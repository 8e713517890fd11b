import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
const mayHoldLua = (path) => path !== join('src', 'web') && statSync(path).isDirectory();
cpSync('src', 'dist', { recursive: true, filter: (path) => path.endsWith('.lua') || mayHoldLua(path) });
for (const file of ['swagger-ui-bundle.js', 'swagger-ui.css', 'LICENSE']) {
  cpSync(`node_modules/swagger-ui-dist/${file}`, `dist/assets/docs/${file}`);
}
await build({ configFile: 'src/web/vite.config.ts' });
chmodSync('dist/cli/main.js', 0o755);
