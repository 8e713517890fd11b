// Checks the import rule of the architecture page on a source folder: `src`, or the one given.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { parseSync } from 'vite';

const ROWS = [
  ['platform'],
  ['quotas'],
  ['accounts'],
  ['links'],
  ['clicks', 'abuse'],
  ['redirect', 'transfer'],
  ['web'],
  ['cli', 'server'],
];

function placeOf(path) {
  const [feature, part] = path.split(sep);
  const row = ROWS.findIndex((features) => features.includes(feature));
  // A feature's routes and jobs, as a file or a folder, stand above the table.
  const wiring = row > 0 && row < ROWS.length - 2 && /^(routes|jobs)(\.ts)?$/.test(part) && part.replace('.ts', '');
  return { feature, row, wiring };
}

/** Why `from` may not import `to`, if it may not. */
function objection(from, to, typesOnly) {
  const inside = from.feature === to.feature;
  if (to.row < 0) return 'it is in no row';
  if (to.wiring && from.feature !== 'server' && !(inside && from.wiring === to.wiring))
    return 'only server imports routes and jobs';
  if (inside || (from.feature === 'cli' && to.feature === 'server')) return undefined;
  if (from.wiring) return to.row < ROWS.length - 2 ? undefined : 'routes and jobs use only features';
  if (to.row >= from.row) return 'imports go down the rows only';
  return from.feature === 'web' && !typesOnly ? 'web imports only types' : undefined;
}

/** Static and dynamic imports, re-exports and `import()` types, at any depth. */
function* importsIn(node) {
  if (typeof node?.source?.value === 'string') {
    const typesOnly = node.type === 'TSImportType' || (node.importKind ?? node.exportKind) === 'type';
    yield { specifier: node.source.value, typesOnly };
  }
  for (const child of Object.values(node)) if (child && typeof child === 'object') yield* importsIn(child);
}

function faultsIn(root, file) {
  const from = placeOf(file);
  if (from.row < 0) return [`${file} is in no row`];
  const { program, errors } = parseSync(file, readFileSync(join(root, file), 'utf8'));
  if (errors.length > 0) return [`${file} does not parse: ${errors[0].message}`];
  return [...importsIn(program)].flatMap(({ specifier, typesOnly }) => {
    const reason = specifier.startsWith('.') && objection(from, placeOf(join(dirname(file), specifier)), typesOnly);
    return reason ? `${file} imports ${specifier}: ${reason}` : [];
  });
}

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true }).filter((file) => /\.[jt]sx?$/.test(file));
const faults = files.sort().flatMap((file) => faultsIn(root, file));
console.log(faults.join('\n') || `The import rule holds in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
