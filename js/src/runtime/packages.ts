// Instantiates a package's wasm module at its first call. js/scripts/link.ts links them.
import { PACKAGE_TABLE_SIZE } from '../generated/binaries.js';
import { isSharedImport, SHARED_EXPORTS } from './shared-imports.js';
import { heap, wasm } from './wasm.js';

export interface Package {
  readBinary(): Uint8Array;
  /** Direct and indirect. */
  dependencies: Package[];
  /** Where its data and its function pointers start, from the first package's. */
  memoryOffset: number;
  tableOffset: number;
  /** For each import that the core supplies, in order, its index in numlaneCoreSymbols. */
  coreSymbols: number[];
  /** Once it is loaded: its exports, and the address of the operator that it registered last. */
  exports?: WebAssembly.Exports;
  lastOperator?: number;
}

/** Only what `loadPackage` reads of a loaded package. */
export const corePackage = { lastOperator: wasm.getLastOperator() } as Package;

const table = wasm.wasmExports.__indirect_function_table as WebAssembly.Table;
const firstTableIndex = table.grow(PACKAGE_TABLE_SIZE);
const symbolsStart = wasm.getCoreSymbols() / 4;

const getMemoryBase = ({ memoryOffset }: Package): number =>
  (heap.int32[symbolsStart] as number) + memoryOffset;

/** The address of a dependency's data, or the table index of its function. */
function findAddress(owner: Package, name: string): number {
  const exported = owner.exports?.[name];
  return exported instanceof WebAssembly.Global
    ? getMemoryBase(owner) + exported.value
    : table.grow(1, exported);
}

function resolveImports(definition: Package, module: WebAssembly.Module): WebAssembly.Imports {
  const env: WebAssembly.ModuleImports = {
    ...Object.fromEntries(SHARED_EXPORTS.map((name) => [name, wasm.wasmExports[name]])),
    __memory_base: getMemoryBase(definition),
    __table_base: firstTableIndex + definition.tableOffset,
  };
  // The global offset table: the addresses of data and of functions.
  const addresses: WebAssembly.ModuleImports = {};
  const coreSymbols = definition.coreSymbols.values();
  for (const { name, kind } of WebAssembly.Module.imports(module)) {
    if (isSharedImport(name)) continue;
    const owner = definition.dependencies.find(({ exports }) => exports?.[name] !== undefined);
    const address = owner
      ? findAddress(owner, name)
      : (heap.int32[symbolsStart + (coreSymbols.next().value as number)] as number);
    if (kind === 'function') env[name] = table.get(address);
    else addresses[name] = new WebAssembly.Global({ value: 'i32', mutable: true }, address);
  }
  return { env, 'GOT.mem': addresses, 'GOT.func': addresses };
}

/** Returns the address of the operator that the package registered last. */
export function loadPackage(definition: Package): number {
  if (definition.lastOperator !== undefined) return definition.lastOperator;
  definition.dependencies.forEach(loadPackage);
  const module = new WebAssembly.Module(definition.readBinary() as BufferSource);
  const { exports } = new WebAssembly.Instance(module, resolveImports(definition, module));
  (exports.__wasm_apply_data_relocs as (() => void) | undefined)?.();
  (exports.__wasm_call_ctors as () => void)();
  heap.refresh();
  definition.exports = exports;
  definition.lastOperator = wasm.getLastOperator();
  return definition.lastOperator;
}
