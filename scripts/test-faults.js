// Runs the HTTP tests on Sentinel and on Cluster, then the tests that break things. Needs a build.
import { spawnSync } from 'node:child_process';

const HTTP_SUITE = 'test/{abuse,accounts,clicks,links,quotas,redirect,transfer}/**/*.test.js';

const RUNS = [
  ['HTTP on Sentinel', { TEST_FILES: HTTP_SUITE, TEST_REDIS: 'sentinel' }],
  ['HTTP on Cluster', { TEST_FILES: HTTP_SUITE, TEST_REDIS: 'cluster' }],
  // One at a time, as a busy neighbour would look like one more failure.
  ['Faults', { TEST_FILES: 'test/faults/**/*.test.js', TEST_REDIS: 'standalone' }, '--serial'],
];

for (const [title, env, ...options] of RUNS) {
  console.log(`\n${title}`);
  const { status } = spawnSync(process.execPath, ['node_modules/ava/entrypoints/cli.mjs', ...options], {
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
