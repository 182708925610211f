import { readCoreBinary } from '../generated/binaries.js';
import createModule from '../generated/module.js';

/** What C++ asks of JS during a call: see bindings/operands.cpp. A slot is an array argument's number. */
export interface Host {
  tryMakeResident(slot: number, length: number): number;
  read(slot: number, offset: number, length: number, target: number): void;
  write(slot: number, offset: number, length: number, source: number): void;
  /** Writes the units of `alignment` bytes in which `source` differs from `original`. */
  writeChanges(
    slot: number,
    offset: number,
    length: number,
    source: number,
    original: number,
    alignment: number,
  ): void;
  /** Copies `count` blocks, which are `stride` bytes apart in the operand. */
  readBlocks(
    slot: number,
    offset: number,
    stride: number,
    target: number,
    heapStride: number,
    count: number,
    blockBytes: number,
  ): void;
  /** The reverse. Unless `original` is 0, it writes only what differs from there. */
  writeBlocks(
    slot: number,
    offset: number,
    stride: number,
    source: number,
    heapStride: number,
    count: number,
    blockBytes: number,
    original: number,
  ): void;
  isShared(slot: number): boolean;
  distance(from: number, to: number): number;
}

/** See bindings/module.cpp. */
interface Module {
  HEAPU8: Uint8Array;
  wasmExports: WebAssembly.Exports;
  host: Host;
  loopHost: { compile(address: number, length: number): number; release(index: number): void };
  call(): void;
  request(): number;
  release(queued: number): void;
  dropCaches(): void;
  allocate(size: number): number;
  resizeFrame(words: number, used: number): number;
  releaseQueue(): number;
  describer(): number;
  getLastOperator(): number;
  getCoreSymbols(): number;
}

/** A module with one function, which splats a zero. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15,
  11,
];

if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE)))
  throw new Error('numlane needs WebAssembly SIMD, which this runtime lacks.');

// Without locateFile, Emscripten's glue would work out a URL that it never uses.
export const wasm = createModule({
  wasmBinary: readCoreBinary(),
  locateFile: () => '',
}) as Module;

/** Views of wasm memory. None may reach a user, because growth detaches them. */
class Heap {
  bytes = wasm.HEAPU8;
  int32 = new Int32Array(this.bytes.buffer);
  float64 = new Float64Array(this.bytes.buffer);
  dataView = new DataView(this.bytes.buffer);
  /** Views of other types by dtype code, made when first needed. */
  typed: (ArrayBufferView | undefined)[] = [];

  /** Call after anything that may have allocated. */
  refresh(): void {
    if (this.int32.length !== 0) return;
    Object.assign(this, new Heap());
  }
}

export const heap = new Heap();
