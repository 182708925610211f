// Moves bytes out of the heap into ArrayBuffers, which the garbage collector owns.
import { allocate, release } from '../runtime/allocator.js';
import { MemoryError, PendingError } from '../runtime/errors.js';
import { heap } from '../runtime/wasm.js';
import type { Storage } from './storage.js';

// An ArrayBuffer costs far more than copying a kilobyte, so small buffers share a slab. One live
// buffer keeps its whole slab, so a slab holds buffers of similar sizes, and is at most this multiple
// of the bytes and the JS objects of each.
const MAX_SLAB_RATIO = 3;
const OBJECT_BYTES = 400;
const MAX_SMALL_BYTES = 4096;
/** Once over the budget, this many small buffers are evicted together. */
const BATCH_SIZE = 128;

/** Small buffers gather in the heap, at `address`, until one copy takes them all out. */
interface Slab {
  readonly address: number;
  readonly buffers: Storage[];
  usedBytes: number;
  /** The limit that its smallest buffer sets. */
  maxBytes: number;
}

const getMaxSlabBytes = (length: number): number => MAX_SLAB_RATIO * (length + OBJECT_BYTES);
const getSizeClass = (length: number): number => 32 - Math.clz32(length >> 7);

/** By size class. */
const slabs: Slab[] = Array.from({ length: getSizeClass(MAX_SMALL_BYTES) + 1 }, (_, sizeClass) => ({
  address: allocate(getMaxSlabBytes(128 << sizeClass)),
  buffers: [],
  usedBytes: 0,
  maxBytes: 0,
}));
let batchCount = 0;

export function copyOut(bytes: Uint8Array): Uint8Array {
  // Unlike slice, this constructor does not zero the new bytes first.
  try {
    return new Uint8Array(bytes);
  } catch {
    throw new PendingError(MemoryError, `out of memory for a live array of ${bytes.length} bytes`);
  }
}

/** True if the buffer would join the batch that is being evicted. */
export function fitsInOpenSlab(storage: Storage): boolean {
  return batchCount > 0 && batchCount < BATCH_SIZE && storage.byteLength <= MAX_SMALL_BYTES;
}

function closeSlab(slab: Slab): void {
  const { address, buffers, usedBytes } = slab;
  if (buffers.length === 0) return;
  const view = copyOut(heap.bytes.subarray(address, address + usedBytes));
  for (let storage = buffers.pop(); storage !== undefined; storage = buffers.pop())
    storage.backingView = view;
  slab.usedBytes = 0;
}

function addToSlab(storage: Storage, address: number, length: number): void {
  const slab = slabs[getSizeClass(length)] as Slab;
  const paddedLength = (length + 7) & ~7;
  const maxBytes = getMaxSlabBytes(length);
  if (slab.usedBytes + paddedLength > Math.min(slab.maxBytes, maxBytes)) closeSlab(slab);
  slab.maxBytes = slab.buffers.length === 0 ? maxBytes : Math.min(slab.maxBytes, maxBytes);
  const target = slab.address + slab.usedBytes;
  if (length > 256) {
    heap.bytes.copyWithin(target, address, address + length);
  } else {
    const halves = heap.int32;
    for (let i = 0; i < paddedLength >> 2; i++)
      halves[(target >>> 2) + i] = halves[(address >>> 2) + i] as number;
  }
  storage.backingOffset = slab.usedBytes;
  slab.usedBytes += paddedLength;
  slab.buffers.push(storage);
  batchCount++;
}

/** Call `finishEviction` before anything reads the storage. */
export function evict(storage: Storage): void {
  const address = storage.address >>> 0;
  const length = storage.byteLength;
  if (length > MAX_SMALL_BYTES) {
    storage.backingView = copyOut(heap.bytes.subarray(address, address + length));
    storage.backingOffset = 0;
  } else {
    addToSlab(storage, address, length);
  }
  release(storage.address);
  storage.address = 0;
}

export function finishEviction(): void {
  if (batchCount === 0) return;
  slabs.forEach(closeSlab);
  batchCount = 0;
}
