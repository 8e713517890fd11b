// Runs the HTTP tests on Sentinel and on Cluster, then the tests that break things. Needs a build.
import { spawnSync } from 'node:child_process';

const HTTP_SUITE = 'test/{abuse,accounts,clicks,links,quotas,redirect,transfer}/**/*.test.js';

const RUNS = [
  { files: HTTP_SUITE, redis: 'sentinel', options: [] },
  { files: HTTP_SUITE, redis: 'cluster', options: [] },
  // One at a time, as a busy neighbour would look like one more failure.
  { files: 'test/faults/**/*.test.js', redis: 'standalone', options: ['--serial'] },
];

for (const { files, redis, options } of RUNS) {
  console.log(`TEST_REDIS=${redis} TEST_FILES='${files}'`);
  const { status } = spawnSync(process.execPath, ['node_modules/ava/entrypoints/cli.mjs', ...options], {
    env: { ...process.env, TEST_FILES: files, TEST_REDIS: redis },
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
