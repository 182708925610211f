// Compiles the loops that src/fusion/codegen emits, and places them in the function table.
import { heap, wasm } from './wasm.js';

const table = wasm.wasmExports.__indirect_function_table as WebAssembly.Table;
const imports = { env: { memory: wasm.wasmExports.memory as WebAssembly.Memory } };
const freeIndices: number[] = [];

/** See bindings/loop_host.cpp. */
export const loopHost = {
  /** Returns the function's index in the table, or 0 if the runtime forbids compiling. */
  compile(address: number, length: number): number {
    heap.refresh();
    try {
      const module = new WebAssembly.Module(heap.bytes.slice(address, address + length));
      const { exports } = new WebAssembly.Instance(module, imports);
      const index = freeIndices.pop() ?? table.grow(1);
      table.set(index, exports.run);
      return index;
    } catch {
      return 0;
    }
  },

  release(index: number): void {
    table.set(index, null);
    freeIndices.push(index);
  },
};
