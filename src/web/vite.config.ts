import { brotliCompressSync, gzipSync } from 'node:zlib';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const precompress: Plugin = {
  name: 'precompress',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => file.startsWith('app/assets/'))) {
      const path = join(dir!, name);
      const bytes = readFileSync(path);
      writeFileSync(`${path}.br`, brotliCompressSync(bytes));
      writeFileSync(`${path}.gz`, gzipSync(bytes, { level: 9 }));
    }
  },
};

export default defineConfig({
  root: import.meta.dirname,
  // Every address is relative to the page's <base>, which the server sets, so one build serves any BASE_URL.
  base: './',
  logLevel: 'warn',
  plugins: [precompress],
  build: {
    outDir: '../../dist/assets/web',
    emptyOutDir: true,
    assetsDir: 'app/assets',
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'front', tags: ['$initial'] }] } } },
  },
});
