// Writes bigints, Complex numbers and regular lists into the frame, as dense arrays.
import type { Complex } from '../array/complex.js';
import { Head, Tag } from '../generated/enums.js';
import { elementTypesByDType } from '../runtime/element-types.js';
import { MemoryError, PendingError, ValueError } from '../runtime/errors.js';
import { frame, writeStart } from '../runtime/frame.js';
import { heap } from '../runtime/wasm.js';
import type { DType } from '../types.js';

export const MAX_DIMS = 32;
const MAX_ELEMENTS = 2 ** 31 - 1;
export const nestingTooDeepError = new PendingError(
  ValueError,
  `lists nest at most ${MAX_DIMS} deep, but this one is deeper or contains itself`,
);

/** Returns the position of the items. */
function startLiteral(dtype: DType, shape: number[], count: number, isHuge = false): number {
  const { code, size } = elementTypesByDType[dtype];
  const head = Tag.Literal | (code << Head.DTypeShift) | (shape.length << Head.NdimShift);
  const position = writeStart(head, Number(isHuge), shape.length + Math.ceil((count * size) / 8));
  for (let axis = 0; axis < shape.length; axis++)
    heap.float64[position + axis] = shape[axis] as number;
  return position + shape.length;
}

function writeBits(position: number, value: bigint): void {
  heap.int32[2 * position] = Number(BigInt.asIntN(32, value));
  heap.int32[2 * position + 1] = Number(BigInt.asIntN(32, value >> 32n));
}

/** Returns false for one beyond 64 bits, whose binary digits the caller must write next. */
export function writeBigInt(value: bigint): boolean {
  if (BigInt.asIntN(64, value) === value) {
    writeBits(startLiteral('int64', [], 1), value);
  } else if (BigInt.asUintN(64, value) === value) {
    writeBits(startLiteral('uint64', [], 1), value);
  } else {
    const position = startLiteral('float64', [], 1, true);
    heap.float64[position] = Number(value);
    return false;
  }
  return true;
}

export function writeComplex({ re, im }: Complex): void {
  const position = startLiteral('complex128', [], 1);
  heap.float64[position] = re;
  heap.float64[position + 1] = im;
}

/** Writes `length` items from index `at` of its own view, or returns false at one of another type. */
type RowWriter = (row: unknown[], length: number, at: number) => boolean;

const writeNumbers: RowWriter = (row, length, at) => {
  const numbers = heap.float64;
  for (let i = 0; i < length; i++) {
    const item = row[i];
    if (typeof item === 'number') numbers[at + i] = item;
    else if (item === null) numbers[at + i] = Number.NaN;
    else return false;
  }
  return true;
};

const writeBooleans: RowWriter = (row, length, at) => {
  const bytes = heap.bytes;
  for (let i = 0; i < length; i++) {
    const item = row[i];
    if (typeof item !== 'boolean') return false;
    bytes[at + i] = item ? 1 : 0;
  }
  return true;
};

const writeBigInts: RowWriter = (row, length, at) => {
  for (let i = 0; i < length; i++) {
    const item = row[i];
    if (typeof item !== 'bigint' || BigInt.asIntN(64, item) !== item) return false;
    writeBits(at + i, item);
  }
  return true;
};

function writeRows(
  list: unknown,
  shape: number[],
  axis: number,
  at: number,
  count: number,
  write: RowWriter,
): boolean {
  const length = shape[axis] as number;
  if (!Array.isArray(list) || list.length !== length) return false;
  if (axis === shape.length - 1) return write(list, length, at);
  const each = count / length;
  for (let i = 0; i < length; i++) {
    if (!writeRows(list[i], shape, axis + 1, at + i * each, each, write)) return false;
  }
  return true;
}

/** For a list that starts with null, which is NaN only beside numbers. */
function findNumber(list: unknown[]): unknown {
  return list[0] === null ? list.find((item) => typeof item === 'number') : undefined;
}

/** Returns false, having written nothing, for a list that is ragged or mixes types. */
export function writeRegularList(list: unknown[]): boolean {
  const shape: number[] = [];
  let count = 1;
  let first: unknown = list;
  for (; Array.isArray(first); first = first[0] ?? findNumber(first)) {
    if (shape.push(first.length) > MAX_DIMS) throw nestingTooDeepError;
    count *= first.length;
  }
  const kind = count === 0 ? 'number' : typeof first;
  if (kind !== 'number' && kind !== 'boolean' && kind !== 'bigint') return false;
  // One long row in a ragged list must not reserve words for a whole table.
  if (shape.length > 1 && list.some((row) => (row as unknown[] | undefined)?.length !== shape[1]))
    return false;
  if (count > MAX_ELEMENTS)
    throw new PendingError(
      MemoryError,
      `an array has at most ${MAX_ELEMENTS} elements, but a list has ${count}`,
    );

  const used = frame.next - frame.start;
  const written =
    kind === 'number'
      ? writeRows(list, shape, 0, startLiteral('float64', shape, count), count, writeNumbers)
      : kind === 'boolean'
        ? writeRows(list, shape, 0, 8 * startLiteral('bool', shape, count), count, writeBooleans)
        : writeRows(list, shape, 0, startLiteral('int64', shape, count), count, writeBigInts);
  if (!written) frame.next = frame.start + used;
  return written;
}
