// Reads and writes elements without a wasm call. Casts that can fail are left to C++.
import { DTypeCode, Head } from '../generated/enums.js';
import {
  type ArrayState,
  countBytes,
  getElementType,
  isContiguous,
} from '../memory/array-state.js';
import { markConsumed, markUsed } from '../memory/residency.js';
import { getBufferView, type Storage } from '../memory/storage.js';
import { joinHalves } from '../runtime/element-types.js';
import { heap } from '../runtime/wasm.js';
import type { ViewLayout } from './basic-index.js';
import { Complex } from './complex.js';

/** A view in which the bytes start at `storage.byteOffset`, or null if they have to be computed. */
function getDataView(storage: Storage): DataView | null {
  if (storage.backingView !== null) return getBufferView(storage.backingView);
  if (storage.address === 0) return null;
  markUsed(storage);
  return heap.dataView;
}

const getDTypeCode = (head: number): DTypeCode => (head >> Head.DTypeShift) & 0xff;

/** Returns undefined if the element is not available without C++. */
export function readElement(storage: Storage, head: number, offset: number): unknown {
  const view = getDataView(storage);
  if (view === null) return undefined;
  if (storage.recipe !== null) markConsumed(storage, storage.recipe);
  const at = storage.byteOffset + offset;
  switch (getDTypeCode(head)) {
    case DTypeCode.Float64:
      return view.getFloat64(at, true);
    case DTypeCode.Int64:
      return joinHalves(view.getInt32(at, true), view.getInt32(at + 4, true));
    case DTypeCode.Float32:
      return view.getFloat32(at, true);
    case DTypeCode.Int32:
      return view.getInt32(at, true);
    case DTypeCode.UInt8:
      return view.getUint8(at);
    case DTypeCode.Bool:
      return view.getUint8(at) !== 0;
    case DTypeCode.Int8:
      return view.getInt8(at);
    case DTypeCode.Int16:
      return view.getInt16(at, true);
    case DTypeCode.UInt16:
      return view.getUint16(at, true);
    case DTypeCode.UInt32:
      return view.getUint32(at, true);
    case DTypeCode.UInt64:
      return joinHalves(view.getInt32(at, true), view.getUint32(at + 4, true));
    case DTypeCode.Complex64:
      return new Complex(view.getFloat32(at, true), view.getFloat32(at + 4, true));
    case DTypeCode.Complex128:
      return new Complex(view.getFloat64(at, true), view.getFloat64(at + 8, true));
    default:
      return undefined;
  }
}

/** Returns false, having written nothing, unless the dtype is a float or holds `value` exactly. */
export function writeElement(
  storage: Storage,
  head: number,
  offset: number,
  value: number,
): boolean {
  const view = getDataView(storage);
  if (view === null) return false;
  const at = storage.byteOffset + offset;
  const code = getDTypeCode(head);
  switch (code) {
    case DTypeCode.Float64:
      view.setFloat64(at, value, true);
      return true;
    case DTypeCode.Float32:
      view.setFloat32(at, value, true);
      return true;
    case DTypeCode.Int64:
    case DTypeCode.UInt64:
      if (!Number.isSafeInteger(value) || (code === DTypeCode.UInt64 && value < 0)) return false;
      view.setInt32(at, value, true);
      view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
      return true;
    case DTypeCode.Int32:
    case DTypeCode.UInt32:
      if (value !== (code === DTypeCode.Int32 ? value | 0 : value >>> 0)) return false;
      view.setInt32(at, value, true);
      return true;
    case DTypeCode.Int16:
    case DTypeCode.UInt16:
      if (value !== (code === DTypeCode.Int16 ? (value << 16) >> 16 : value & 0xffff)) return false;
      view.setInt16(at, value, true);
      return true;
    case DTypeCode.Int8:
    case DTypeCode.UInt8:
      if (value !== (code === DTypeCode.Int8 ? (value << 24) >> 24 : value & 0xff)) return false;
      view.setInt8(at, value);
      return true;
    case DTypeCode.Bool:
      if (value !== (value & 1)) return false;
      view.setInt8(at, value);
      return true;
    default:
      return false;
  }
}

/** Returns false, having written nothing, unless both are resident and have one dtype and one contiguous layout. */
export function copyElements(storage: Storage, target: ViewLayout, source: ArrayState): boolean {
  const { layout, storage: sourceStorage } = source;
  if (storage.address === 0 || !sourceStorage?.address || source.lifetime.closed) return false;
  if (
    getDTypeCode(source.head) !== getDTypeCode(target.head) ||
    layout.length !== target.layout.length
  )
    return false;
  for (let i = 0; i < layout.length; i++) if (layout[i] !== target.layout[i]) return false;
  if (!isContiguous(layout, getElementType(source.head).size)) return false;
  if (sourceStorage.recipe !== null) markConsumed(sourceStorage, sourceStorage.recipe);
  markUsed(sourceStorage);
  markUsed(storage);
  const start = sourceStorage.byteOffset + source.offset;
  heap.bytes.copyWithin(storage.byteOffset + target.offset, start, start + countBytes(source));
  return true;
}
