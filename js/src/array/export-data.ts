// Copies an array's elements out, as typed arrays and lists.

import { ensureBytes } from '../graph/evaluate.js';
import { isContiguous } from '../memory/array-state.js';
import { getSpan, type Storage } from '../memory/storage.js';
import { elementTypesByDType, joinHalves, type TypedArrayClass } from '../runtime/element-types.js';
import type { DType, TypedArray } from '../types.js';
import { Complex } from './complex.js';
import { getLiveState, getState, type NDArray } from './ndarray.js';

function getStorage(array: NDArray, caller: string): Storage {
  const { storage } = getLiveState(array, caller);
  if (storage === null)
    throw new TypeError(`${caller}: the result depends on the array's values, and a spec has none`);
  return storage;
}

/** Calls `use` with a passing view of the elements, in C order and as `dtype`. */
export function withItems<Result>(
  array: NDArray,
  caller: string,
  dtype: DType,
  View: TypedArrayClass,
  use: (items: TypedArray) => Result,
): Result {
  const needsNoCopy =
    !getStorage(array, caller).isExternal &&
    dtype === array.dtype &&
    isContiguous(getState(array).layout, array.itemsize);
  const contiguous = needsNoCopy ? array : array.astype(dtype, 'C', { copy: false });
  try {
    const storage = getStorage(contiguous, caller);
    ensureBytes(storage);
    const { offset } = getState(contiguous);
    const bytes = contiguous.nbytes;
    const start = storage.byteOffset + offset;
    if (bytes === 0) return use(new View(new ArrayBuffer(0)));
    // A typed array cannot view bytes at an odd address.
    if (start % View.BYTES_PER_ELEMENT !== 0)
      return use(new View(getSpan(storage, offset, bytes).slice().buffer));
    return use(new View(storage.buffer, start, bytes / View.BYTES_PER_ELEMENT));
  } finally {
    if (contiguous !== array) contiguous.dispose();
  }
}

/** Calls `use` with a view of the bytes in C order, which is valid until the next call. */
export function withBytes<Result>(array: NDArray, use: (bytes: Uint8Array) => Result): Result {
  return withItems(array, 'tobytes', array.dtype, Uint8Array as TypedArrayClass, use as never);
}

export function toBytes(array: NDArray): Uint8Array {
  return withItems(
    array,
    'tobytes',
    array.dtype,
    Uint8Array as TypedArrayClass,
    (items) => new Uint8Array(items as Uint8Array),
  );
}

export function toTypedArray(array: NDArray): TypedArray {
  const dtype = array.dtype === 'float16' ? 'float32' : array.dtype;
  const { View } = elementTypesByDType[dtype];
  return withItems(array, 'toTypedArray', dtype, View, (items) => new View(items));
}

/** Each kind of element has its own loop, so that the engine can specialize it. */
interface RowReader {
  dtype: DType;
  View: TypedArrayClass;
  read(items: TypedArray, first: number, length: number): unknown[];
}

const numbers: RowReader = {
  dtype: 'float64',
  View: elementTypesByDType.float64.View,
  read(items, first, length) {
    const row = new Array(length);
    for (let i = 0; i < length; i++) row[i] = items[first + i];
    return row;
  },
};

const booleans: RowReader = {
  dtype: 'bool',
  View: elementTypesByDType.bool.View,
  read(items, first, length) {
    const row = new Array(length);
    for (let i = 0; i < length; i++) row[i] = items[first + i] !== 0;
    return row;
  },
};

const complexes: RowReader = {
  dtype: 'complex128',
  View: elementTypesByDType.complex128.View,
  read(items, first, length) {
    const row = new Array(length);
    for (let i = 0, at = 2 * first; i < length; i++, at += 2)
      row[i] = new Complex(items[at] as number, items[at + 1] as number);
    return row;
  },
};

function wideIntegers(dtype: 'int64' | 'uint64'): RowReader {
  return {
    dtype,
    View: elementTypesByDType[dtype === 'int64' ? 'int32' : 'uint32'].View,
    read(halves, first, length) {
      const row = new Array(length);
      for (let i = 0, at = 2 * first; i < length; i++, at += 2)
        row[i] = joinHalves((halves[at] as number) | 0, halves[at + 1] as number);
      return row;
    },
  };
}

const readers: Partial<Record<DType, RowReader>> = {
  bool: booleans,
  int64: wideIntegers('int64'),
  uint64: wideIntegers('uint64'),
  complex64: complexes,
  complex128: complexes,
};

function nest(
  reader: RowReader,
  items: TypedArray,
  shape: number[],
  axis: number,
  first: number,
  count: number,
): unknown[] {
  const length = shape[axis] as number;
  if (axis === shape.length - 1) return reader.read(items, first, length);
  const each = count / length;
  const list = new Array(length);
  for (let i = 0; i < length; i++)
    list[i] = nest(reader, items, shape, axis + 1, first + i * each, each);
  return list;
}

export function toList(array: NDArray): unknown {
  const reader = readers[array.dtype] ?? numbers;
  return withItems(array, 'tolist', reader.dtype, reader.View, (items) =>
    array.ndim === 0
      ? reader.read(items, 0, 1)[0]
      : nest(reader, items, array.shape, 0, 0, array.size),
  );
}

export function* iterateElements(array: NDArray): Generator<unknown, void> {
  for (let i = 0, size = array.size; i < size; i++) yield array.item(i);
}
