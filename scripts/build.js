import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync, statSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
cpSync('src', 'dist', { recursive: true, filter: (path) => path.endsWith('.lua') || statSync(path).isDirectory() });
for (const file of ['swagger-ui-bundle.js', 'swagger-ui.css', 'LICENSE']) {
  cpSync(`node_modules/swagger-ui-dist/${file}`, `dist/assets/docs/${file}`);
}
chmodSync('dist/cli/main.js', 0o755);
