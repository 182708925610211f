import { DTypeCode } from '../generated/enums.js';
import type { DType, TypedArray } from '../types.js';

export interface TypedArrayClass {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedArray;
  new (items: TypedArray): TypedArray;
}

export interface ElementType {
  readonly code: number;
  readonly dtype: DType;
  readonly size: number;
  /** The typed array that can view these elements, or their parts. */
  readonly View: TypedArrayClass;
}

const LAYOUTS: Record<keyof typeof DTypeCode, [DType, size: number, TypedArrayClass]> = {
  Bool: ['bool', 1, Uint8Array],
  Int8: ['int8', 1, Int8Array],
  UInt8: ['uint8', 1, Uint8Array],
  Int16: ['int16', 2, Int16Array],
  UInt16: ['uint16', 2, Uint16Array],
  Int32: ['int32', 4, Int32Array],
  UInt32: ['uint32', 4, Uint32Array],
  Int64: ['int64', 8, BigInt64Array],
  UInt64: ['uint64', 8, BigUint64Array],
  Float16: ['float16', 2, Uint16Array],
  Float32: ['float32', 4, Float32Array],
  Float64: ['float64', 8, Float64Array],
  Complex64: ['complex64', 8, Float32Array],
  Complex128: ['complex128', 16, Float64Array],
};

/** By DTypeCode. */
export const elementTypes: readonly ElementType[] = Object.entries(LAYOUTS)
  .map(
    ([name, [dtype, size, View]]): ElementType => ({
      code: DTypeCode[name as keyof typeof DTypeCode],
      dtype,
      size,
      View,
    }),
  )
  .sort((a, b) => a.code - b.code);

export const elementTypesByDType = Object.fromEntries(
  elementTypes.map((type) => [type.dtype, type]),
) as Record<DType, ElementType>;

/** By tag and not by class, so that arrays from another realm are known too. Empty for a DataView. */
export function getViewElementType(view: ArrayBufferView): ElementType | undefined {
  switch ((view as TypedArray)[Symbol.toStringTag] as string) {
    case 'Float64Array':
      return elementTypesByDType.float64;
    case 'Float32Array':
      return elementTypesByDType.float32;
    case 'Uint8Array':
    case 'Uint8ClampedArray':
      return elementTypesByDType.uint8;
    case 'Int32Array':
      return elementTypesByDType.int32;
    case 'Uint16Array':
      return elementTypesByDType.uint16;
    case 'Int16Array':
      return elementTypesByDType.int16;
    case 'Uint32Array':
      return elementTypesByDType.uint32;
    case 'Int8Array':
      return elementTypesByDType.int8;
    case 'BigInt64Array':
      return elementTypesByDType.int64;
    case 'BigUint64Array':
      return elementTypesByDType.uint64;
    case 'Float16Array':
      return elementTypesByDType.float16;
    default:
      return undefined;
  }
}

export function isDetached({ buffer }: { buffer: ArrayBufferLike }): boolean {
  return buffer.byteLength === 0 && (buffer as ArrayBuffer).detached;
}

/** A 64-bit integer from its halves: a number where that is safe, and otherwise a bigint. */
export function joinHalves(low: number, high: number): number | bigint {
  if (high === low >> 31) return low;
  const value = high * 2 ** 32 + (low >>> 0);
  return Number.isSafeInteger(value) ? value : (BigInt(high) << 32n) + BigInt(low >>> 0);
}
