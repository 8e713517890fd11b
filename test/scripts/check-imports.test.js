import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { scratchDir } from '../support/processes.js';

const ALLOWED = {
  'links/down.ts': "import '../accounts/store.ts';",
  'links/routes/up.ts': "import '../../abuse/audit.ts'; import './sibling.ts';",
  'server/wiring.ts': "import '../links/jobs.ts';",
  'cli/serve.ts': "await import('../server/serve.ts');",
  'web/types.tsx': "import type { Link } from '../links/link.ts';",
};
const REFUSED = {
  'accounts/up.ts': "import type { Link } from '../links/link.ts';",
  'clicks/sideways.ts': "export * from '../abuse/audit.ts';",
  'server/sideways.ts': "await import('../cli/main.ts');",
  'platform/hidden.ts': "type Link = import('../links/link.ts').Link;",
  'links/own-routes.ts': "import './routes/up.ts';",
  'links/routes.ts': "import '../clicks/routes.ts';",
  'links/jobs.ts': "import '../server/stores.ts';",
  'web/value.tsx': "import { type Link } from '../links/link.ts';",
  'stray/file.ts': '',
};

test('the import check names each file that breaks the rule, and no other', (t) => {
  const root = scratchDir();
  for (const [file, source] of Object.entries({ ...ALLOWED, ...REFUSED })) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), source);
  }
  const { status, stdout } = spawnSync(process.execPath, ['scripts/check-imports.js', root], { encoding: 'utf8' });
  t.is(status, 1);
  t.deepEqual(stdout.match(/^\S+/gm), Object.keys(REFUSED).sort());
});
