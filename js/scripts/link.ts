// Links the core and each package as its own wasm module. The core is an ordinary static module. A
// package is position-independent, and imports the core's memory, table and symbols.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSharedImport } from '../src/runtime/shared-imports.ts';
import { buildTargets, configureWasm } from './compile.ts';
import { root, runTool, runToolsInParallel, startStage } from './shell.ts';

export interface LinkedPackage {
  name: string;
  path: string;
  dependencies: string[];
  /** Where its data and its function pointers start, from the first package's. */
  memoryOffset: number;
  tableOffset: number;
  tableSize: number;
  /** For each import that the core supplies, in order, its index in numlaneCoreSymbols. */
  coreSymbols: number[];
}

export interface LinkedModules {
  /** Both lack the extension, `.mjs` or `.wasm`. */
  coreGlue: string;
  probe: string;
  corePath: string;
  /** Each follows its dependencies. */
  packages: LinkedPackage[];
}

type Manifest = Record<string, { archive: string; dependencies: string[] }>;

const DATA_ALIGNMENT = 64;
const FEATURES = [
  'simd',
  'exception-handling',
  'bulk-memory',
  'nontrapping-float-to-int',
  'sign-ext',
  'mutable-globals',
  'multivalue',
  'reference-types',
];
const OPTIMIZER_FLAGS = [
  '-O3',
  '--strip-debug',
  '--strip-producers',
  '--strip-target-features',
  // The first kilobyte is never used, so constant offsets can move into loads and stores.
  '--low-memory-unused',
  '--zero-filled-memory',
  ...FEATURES.map((feature) => `--enable-${feature}`),
];

const compileModule = (path: string): WebAssembly.Module =>
  new WebAssembly.Module(readFileSync(path));

function listSymbolImports(module: WebAssembly.Module): WebAssembly.ModuleImportDescriptor[] {
  return WebAssembly.Module.imports(module).filter(({ name }) => !isSharedImport(name));
}

/** The package's direct and indirect dependencies, each after its own, and then itself. */
function listWithDependencies(manifest: Manifest, name: string): string[] {
  const direct = manifest[name]?.dependencies ?? [];
  return [...new Set([...direct.flatMap((each) => listWithDependencies(manifest, each)), name])];
}

/** The first subsection of "dylink.0", as WebAssembly's tool conventions define it. */
function readRequirements(module: WebAssembly.Module): { memorySize: number; tableSize: number } {
  const [section] = WebAssembly.Module.customSections(module, 'dylink.0');
  const bytes = new Uint8Array(section as ArrayBuffer).values();
  const readUnsigned = (): number => {
    const byte = bytes.next().value as number;
    return byte < 128 ? byte : byte - 128 + 128 * readUnsigned();
  };
  const [, , memorySize = 0, alignment = 0, tableSize = 0] = Array.from(
    { length: 5 },
    readUnsigned,
  );
  if (2 ** alignment > DATA_ALIGNMENT)
    throw new Error(`data needs an alignment of 2**${alignment}`);
  return { memorySize, tableSize };
}

/** Dependents come first, so that each package exports just what they import. */
function linkPackages(directory: string, manifest: Manifest, names: string[]): void {
  const imports = new Map<string, string[]>();
  for (const name of names.toReversed()) {
    const path = join(directory, `${name}.wasm`);
    const exports = [...imports]
      .filter(([dependent]) => listWithDependencies(manifest, dependent).includes(name))
      .flatMap(([, symbols]) => symbols);
    runTool(
      'wasm-ld',
      ...[
        '-shared',
        '--experimental-pic',
        '--import-memory',
        '--unresolved-symbols=import-dynamic',
      ],
      ...['--no-export-dynamic', '--export=__wasm_call_ctors'],
      ...[...new Set([...exports, '__wasm_apply_data_relocs'])].map(
        (symbol) => `--export-if-defined=${symbol}`,
      ),
      ...['--whole-archive', manifest[name]?.archive as string, '-o', path],
    );
    imports.set(
      name,
      listSymbolImports(compileModule(path)).map((each) => each.name),
    );
  }
}

/** The imports of a package that none of its dependencies exports. */
function listCoreImports(
  { path, dependencies }: LinkedPackage,
  packages: LinkedPackage[],
): WebAssembly.ModuleImportDescriptor[] {
  const supplied = packages
    .filter(({ name }) => dependencies.includes(name))
    .flatMap((each) =>
      WebAssembly.Module.exports(compileModule(each.path)).map(({ name }) => name),
    );
  return listSymbolImports(compileModule(path)).filter(({ name }) => !supplied.includes(name));
}

/** A table of addresses is smaller than named exports, and keeps function pointers equal. */
function writeCoreSymbols(path: string, symbols: Map<string, boolean>, memorySize: number): void {
  const declarations = [...symbols].map(([name, isData], i) =>
    isData ? `extern char symbol${i}[] asm("${name}");` : `void symbol${i}() asm("${name}");`,
  );
  const text = `${declarations.join('\n')}
alignas(${DATA_ALIGNMENT}) static char packageMemory[${memorySize}];
extern "C" const void* const numlaneCoreSymbols[] = {
  packageMemory, ${declarations.map((_, i) => `(const void*)symbol${i}`).join(', ')}};\n`;
  if (readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** Returns the optimized files. They are named by their inputs, so each is made only once. */
async function optimizeModules(directory: string, paths: string[]): Promise<string[]> {
  const optimizer = join(root, 'node_modules/binaryen');
  const settings = [readFileSync(join(optimizer, 'package.json')), ...OPTIMIZER_FLAGS].join();
  mkdirSync(directory, { recursive: true });
  const jobs = paths.map((input) => {
    const digest = createHash('sha256').update(settings).update(readFileSync(input)).digest('hex');
    return { input, output: join(directory, `${digest}.wasm`) };
  });
  const missing = jobs.filter(({ output }) => !existsSync(output));
  await runToolsInParallel(
    missing.map(({ input, output }) => [
      ...[process.execPath, join(optimizer, 'bin/wasm-opt'), ...OPTIMIZER_FLAGS],
      ...[input, '-o', `${output}.partial`],
    ]),
  );
  for (const { output } of missing) renameSync(`${output}.partial`, output);
  return jobs.map(({ output }) => output);
}

/** A quick build skips Binaryen, and keeps the names of functions. */
export async function linkModules(isQuick: boolean): Promise<LinkedModules> {
  startStage('Compiling the wasm modules');
  const directory = configureWasm();
  buildTargets(directory, 'objects');
  const manifest: Manifest = JSON.parse(readFileSync(join(directory, 'packages.json'), 'utf8'));
  const names = [
    ...new Set(Object.keys(manifest).flatMap((name) => listWithDependencies(manifest, name))),
  ];
  linkPackages(directory, manifest, names);

  const packages: LinkedPackage[] = [];
  const symbols = new Map<string, boolean>();
  let memoryOffset = 0;
  let tableOffset = 0;
  for (const name of names) {
    const path = join(directory, `${name}.wasm`);
    const { memorySize, tableSize } = readRequirements(compileModule(path));
    const dependencies = listWithDependencies(manifest, name).slice(0, -1);
    const linked = {
      name,
      path,
      dependencies,
      memoryOffset,
      tableOffset,
      tableSize,
      coreSymbols: [],
    };
    for (const each of listCoreImports(linked, packages))
      symbols.set(each.name, each.module === 'GOT.mem');
    packages.push(linked);
    memoryOffset += Math.ceil(memorySize / DATA_ALIGNMENT) * DATA_ALIGNMENT;
    tableOffset += tableSize;
  }
  writeCoreSymbols(join(directory, 'core_symbols.cpp'), symbols, memoryOffset);
  buildTargets(directory, 'numlane', 'numlane_probe');

  const coreGlue = join(directory, 'numlane');
  let paths = [`${coreGlue}.wasm`, ...packages.map(({ path }) => path)];
  if (!isQuick) {
    startStage('Optimizing the wasm modules');
    paths = await optimizeModules(join(directory, 'optimized'), paths);
  }
  const symbolNames = [...symbols.keys()];
  for (const [i, linked] of packages.entries()) {
    linked.path = paths[i + 1] as string;
    linked.coreSymbols = listCoreImports(linked, packages).map(
      ({ name }) => 1 + symbolNames.indexOf(name),
    );
  }
  return { coreGlue, probe: `${coreGlue}_probe`, corePath: paths[0] as string, packages };
}
