// Writes js/src/generated and the reference page from the linked modules and their registry.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { encode } from '../src/runtime/embedded.ts';
import type { RegisteredOperator } from './declarations.ts';
import { generatedDirectory, writeGenerated } from './generated-files.ts';
import type { LinkedModules } from './link.ts';
import { root } from './shell.ts';

type Enums = Record<string, Record<string, number>>;

async function writeEnums(probe: string): Promise<void> {
  const { default: createModule } = await import(`${probe}.mjs`);
  const module = createModule({ wasmBinary: readFileSync(`${probe}.wasm`), locateFile: () => '' });
  const enums = Object.entries(JSON.parse(module.describeEnums()) as Enums);
  const listMembers = (members: Enums[string]): string =>
    Object.entries(members)
      .map(([name, value]) => `${name} = ${value}`)
      .join(', ');
  writeGenerated(
    'enums.ts',
    ...enums.map(([name, members]) => `export enum ${name} { ${listMembers(members)} }`),
  );
  // For the build's own scripts, since Node runs no TypeScript enums.
  writeGenerated(
    'enum-values.ts',
    ...enums.map(([name, members]) => `export const ${name} = ${JSON.stringify(members)};`),
  );
}

/** Three variants of one module: bundle.ts and the fault tests select theirs with useVariants. */
function writeBinaries({ coreGlue, corePath, probe, packages }: LinkedModules): void {
  const tableSize = packages.reduce((total, each) => total + each.tableSize, 0);
  const write = (file: string, core: string, read: (path: string, name: string) => string): void =>
    writeGenerated(
      file,
      file === 'binaries.ts' ? "import { decode } from '../runtime/embedded.js';" : '',
      `export const PACKAGE_TABLE_SIZE = ${tableSize};`,
      `export const readCoreBinary = (): Uint8Array => ${read(core, 'numlane')};`,
      ...packages.map(
        ({ name, path }) => `export const ${name}Binary = (): Uint8Array => ${read(path, name)};`,
      ),
    );
  const readFile = (path: string): string =>
    `(globalThis as any).process.getBuiltinModule('node:fs').readFileSync(${path})`;
  write('binaries.ts', corePath, (path) => {
    const { text, ranking } = encode(readFileSync(path));
    return `decode('${text}', [${ranking}])`;
  });
  write('variants/node/binaries.ts', corePath, (_, name) =>
    readFile(`__dirname + '/${name}.wasm'`),
  );
  write('variants/probe/binaries.ts', `${probe}.wasm`, (path) => readFile(JSON.stringify(path)));
  copyFileSync(`${coreGlue}.mjs`, join(generatedDirectory, 'module.js'));
  copyFileSync(`${probe}.mjs`, join(generatedDirectory, 'variants/probe/module.js'));
  writeGenerated('module.d.ts', 'export default function createModule(settings: object): unknown;');
}

function writePackages({ packages }: LinkedModules, ...more: string[]): void {
  writeGenerated(
    'packages.ts',
    "import { corePackage, type Package } from '../runtime/packages.js';",
    `import { ${packages.map(({ name }) => `${name}Binary`)} } from './binaries.js';`,
    'export { corePackage };',
    ...packages.map(({ name, dependencies, memoryOffset, tableOffset, coreSymbols }) => {
      const fields = `readBinary: ${name}Binary, dependencies: [${dependencies.map((each) => `${each}Package`)}], memoryOffset: ${memoryOffset}, tableOffset: ${tableOffset}, coreSymbols: [${coreSymbols}]`;
      return `export const ${name}Package: Package = { ${fields} };`;
    }),
    ...more,
  );
}

/** Reads each module's operator descriptions with the library's own describeOperator. */
async function readRegistry(names: string[]): Promise<RegisteredOperator[]> {
  const outfile = join(root, 'build/registry.mjs');
  const contents = `export { describeOperator } from './call/description.js';
    export * from './generated/packages.js';`;
  buildSync({
    stdin: { contents, resolveDir: join(root, 'js/src') },
    outfile,
    bundle: true,
    format: 'esm',
    logLevel: 'error',
  });
  const { describeOperator, ...packages } = await import(outfile);
  const operators: RegisteredOperator[] = [];
  const addresses = new Set<number>();
  for (const packageName of names) {
    for (let index = 0; ; index++) {
      const description = describeOperator(packages[`${packageName}Package`], index);
      if (description === null || addresses.has(description.address)) break;
      addresses.add(description.address);
      operators.push({ ...description, packageName, index });
    }
  }
  return operators.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function generate(modules: LinkedModules): Promise<void> {
  rmSync(generatedDirectory, { recursive: true, force: true });
  await writeEnums(modules.probe);
  writeBinaries(modules);
  writePackages(modules);
  const names = ['core', ...modules.packages.map(({ name }) => name)];
  const operators = await readRegistry(names);
  const counts = names.map(
    (name) => `[${name}Package, ${operators.filter((op) => op.packageName === name).length}]`,
  );
  const internals = operators.filter((op) => op.packageName === 'core' && op.name.startsWith('_'));
  writePackages(
    modules,
    `export const operatorCounts: [Package, number][] = [${counts}];`,
    // For the code that operators.ts itself imports.
    `export const internalIndices = { ${internals.map(({ name, index }) => `${name}: ${index}`)} };`,
  );
  // These import the enums, which exist only now.
  const { writeBindings } = await import('./bindings.ts');
  const { formatReferencePage } = await import('./reference.ts');
  writeBindings(operators);
  writeFileSync(join(root, 'docs/reference.md'), formatReferencePage(operators));
}
