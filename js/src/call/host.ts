// How C++ reaches the operands whose bytes JS holds: evicted buffers and users' typed arrays.
import { restoreToHeap } from '../memory/residency.js';
import { type Bytes, getBufferView, getSpan, isShared, Storage } from '../memory/storage.js';
import { getViewElementType } from '../runtime/element-types.js';
import { type Host, heap } from '../runtime/wasm.js';
import { getBytes } from './operands.js';

function getExternalView(bytes: Bytes): ArrayBufferView | null {
  if (!(bytes instanceof Storage)) return bytes as ArrayBufferView;
  return bytes.isExternal ? bytes.backingView : null;
}

/** Copies a whole typed array without asking for its buffer, which is slow for a small one. */
function copyWhole(view: ArrayBufferView, length: number, target: number): boolean {
  const type = getViewElementType(view);
  if (
    type === undefined ||
    type.dtype === 'float16' ||
    length !== view.byteLength ||
    target % type.size !== 0
  )
    return false;
  heap.typed[type.code] ??= new type.View(heap.bytes.buffer);
  (heap.typed[type.code] as Float64Array).set(view as Float64Array, target / type.size);
  return true;
}

/** Below this, an evicted buffer is restored however little of it is read. */
const ALWAYS_RESTORED_BYTES = 4096;

const UNIT_VIEWS: Record<number, unknown> = {
  1: Uint8Array,
  2: Uint16Array,
  4: Int32Array,
  8: BigInt64Array,
};

/** Longer blocks are copied in bulk. */
const MAX_LOOPED_BLOCK_BYTES = 320;

/** How much of each evicted buffer has been copied for calls that did not restore it. */
const fetchedBytes = new WeakMap<ArrayBufferView, number>();

/** True once restoring the buffer would have cost little more than the fetches from it have. */
function shouldRestore({ byteLength, backingView }: Storage, length: number): boolean {
  if (byteLength <= Math.max(4 * length, ALWAYS_RESTORED_BYTES)) return true;
  const total = (fetchedBytes.get(backingView as ArrayBufferView) ?? 0) + length;
  fetchedBytes.set(backingView as ArrayBufferView, total);
  return total >= byteLength;
}

/** A view in which the bytes start at `bytes.byteOffset`. */
function getDataView(bytes: Storage | ArrayBufferView): DataView {
  const view = bytes instanceof Storage ? bytes.backingView : bytes;
  return view === null ? heap.dataView : getBufferView(view);
}

/** Typed arrays copy several times faster than a DataView, but take time to create. */
const MIN_TYPED_BLOCK_COUNT = 32;

/** Copies blocks of one or two words. The steps count words. */
function copyWords(
  target: Int32Array,
  targetStep: number,
  source: Int32Array,
  sourceStep: number,
  count: number,
  isPair: boolean,
): void {
  for (let i = 0, to = 0, from = 0; i < count; i++, to += targetStep, from += sourceStep) {
    target[to] = source[from] as number;
    if (isPair) target[to + 1] = source[from + 1] as number;
  }
}

const viewWords = (
  { buffer }: DataView,
  start: number,
  stride: number,
  count: number,
  blockBytes: number,
): Int32Array => new Int32Array(buffer, start, ((count - 1) * stride + blockBytes) / 4);

function copyBlocks(
  target: DataView,
  to: number,
  targetStride: number,
  source: DataView,
  from: number,
  sourceStride: number,
  count: number,
  blockBytes: number,
): void {
  const isAligned = ((to | targetStride | from | sourceStride | blockBytes) & 3) === 0;
  if (isAligned && blockBytes <= 8 && count >= MIN_TYPED_BLOCK_COUNT) {
    const targetWords = viewWords(target, to, targetStride, count, blockBytes);
    const sourceWords = viewWords(source, from, sourceStride, count, blockBytes);
    copyWords(
      targetWords,
      (targetStride / 4) | 0,
      sourceWords,
      (sourceStride / 4) | 0,
      count,
      blockBytes === 8,
    );
    return;
  }
  for (let i = 0; i < count; i++, to += targetStride, from += sourceStride) {
    if (blockBytes > MAX_LOOPED_BLOCK_BYTES) {
      new Uint8Array(target.buffer, to).set(new Uint8Array(source.buffer, from, blockBytes));
    } else if ((blockBytes & 3) === 0) {
      for (let j = 0; j < blockBytes; j += 4)
        target.setInt32(to + j, source.getInt32(from + j, true), true);
    } else {
      for (let j = 0; j < blockBytes; j++) target.setInt8(to + j, source.getInt8(from + j));
    }
  }
}

export const host: Host = {
  tryMakeResident(slot, length) {
    const storage = getBytes(slot);
    if (!(storage instanceof Storage) || storage.isExternal) return 0;
    if (storage.address === 0 && shouldRestore(storage, length)) {
      heap.refresh();
      restoreToHeap(storage);
    }
    return storage.address;
  },

  read(slot, offset, length, target) {
    heap.refresh();
    const bytes = getBytes(slot);
    const view = getExternalView(bytes);
    if (view !== null && offset === 0 && copyWhole(view, length, target)) return;
    if (length > 16) heap.bytes.set(getSpan(bytes, offset, length), target);
    else
      copyBlocks(
        heap.dataView,
        target,
        0,
        getDataView(bytes),
        bytes.byteOffset + offset,
        0,
        1,
        length,
      );
  },

  readBlocks(slot, offset, stride, target, heapStride, count, blockBytes) {
    heap.refresh();
    const bytes = getBytes(slot);
    const start = bytes.byteOffset + offset;
    copyBlocks(
      heap.dataView,
      target,
      heapStride,
      getDataView(bytes),
      start,
      stride,
      count,
      blockBytes,
    );
  },

  writeBlocks(slot, offset, stride, source, heapStride, count, blockBytes, original) {
    heap.refresh();
    const bytes = getBytes(slot);
    const target = getDataView(bytes);
    const start = bytes.byteOffset + offset;
    if (original === 0)
      return copyBlocks(
        target,
        start,
        stride,
        heap.dataView,
        source,
        heapStride,
        count,
        blockBytes,
      );
    const heapBytes = heap.bytes;
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < blockBytes; j++) {
        const byte = heapBytes[source + i * heapStride + j] as number;
        if (byte !== heapBytes[original + i * heapStride + j])
          target.setInt8(start + i * stride + j, byte);
      }
    }
  },

  write(slot, offset, length, source) {
    heap.refresh();
    getSpan(getBytes(slot), offset, length).set(heap.bytes.subarray(source, source + length));
  },

  writeChanges(slot, offset, length, source, original, alignment) {
    heap.refresh();
    const { buffer, byteOffset } = getBytes(slot);
    const bits = alignment | (byteOffset + offset);
    const View = UNIT_VIEWS[bits & -bits] as Uint8ArrayConstructor;
    const count = length / View.BYTES_PER_ELEMENT;
    const target = new View(buffer, byteOffset + offset, count);
    const after = new View(heap.bytes.buffer, source, count);
    const before = new View(heap.bytes.buffer, original, count);
    for (let i = 0; i < count; i++) if (after[i] !== before[i]) target[i] = after[i] as number;
  },

  isShared: (slot) => isShared(getBytes(slot)),

  distance(from, to) {
    if (getBytes(from) === getBytes(to)) return 0;
    const a = getExternalView(getBytes(from));
    const b = getExternalView(getBytes(to));
    return a !== null && b !== null && a.buffer === b.buffer
      ? b.byteOffset - a.byteOffset
      : Number.NaN;
  },
};
