import { Complex } from '../array/complex.js';
import { getState, NDArray } from '../array/ndarray.js';
import { Slice } from '../array/slice.js';
import { Head, Tag } from '../generated/enums.js';
import { type ArrayState, canCapture, countBytes } from '../memory/array-state.js';
import { StorageView } from '../memory/recipe.js';
import { markConsumed, markUsed } from '../memory/residency.js';
import { elementTypesByDType, getViewElementType, isDetached } from '../runtime/element-types.js';
import {
  describeValue,
  detachedBufferError,
  freedArrayError,
  PendingError,
} from '../runtime/errors.js';
import { writeStart } from '../runtime/frame.js';
import { heap } from '../runtime/wasm.js';
import { addOperand, argumentFacts } from './operands.js';
import {
  MAX_DIMS,
  nestingTooDeepError,
  writeBigInt,
  writeComplex,
  writeRegularList,
} from './write-literals.js';

const encoder = new TextEncoder();

function writeLayout(
  tag: Tag,
  payload: number,
  { head, offset, layout }: ArrayState | StorageView,
): void {
  const position = writeStart(tag | head, payload, 1 + layout.length);
  const numbers = heap.float64;
  numbers[position] = offset;
  for (let i = 0; i < layout.length; i++) numbers[position + 1 + i] = layout[i] as number;
}

function writeArray(
  operand: NDArray | StorageView,
  view: ArrayState | StorageView,
  depth: number,
): void {
  const { storage } = view;
  let tag = Tag.Resident;
  if (storage === null) {
    tag = Tag.Spec;
  } else {
    const { recipe } = storage;
    if (recipe !== null) markConsumed(storage, recipe);
    if (!canCapture(storage, view)) argumentFacts.copiedBytes += countBytes(view);
    if (storage.address !== 0) {
      markUsed(storage);
    } else if (storage.backingView !== null) {
      if (storage.isTruncated) throw detachedBufferError;
      tag = Tag.Borrowed;
    } else if (recipe?.visitStamp === argumentFacts.expressionStamp) {
      writeLayout(Tag.Computed, recipe.nodeIndex, view);
      return;
    } else {
      argumentFacts.pending.push(new StorageView(storage, view));
      argumentFacts.needsValues ||= depth > 0 || view.layout.length === 0;
      tag = Tag.Pending;
    }
  }
  writeLayout(tag, storage === null ? 0 : storage.address, view);
  addOperand(operand);
}

function writeView(view: ArrayBufferView): void {
  const type = getViewElementType(view);
  const { code, size } = type ?? elementTypesByDType.uint8;
  const length = view.byteLength / size;
  if (length === 0 && isDetached(view)) throw detachedBufferError;
  const position = writeStart(
    Tag.Borrowed | (code << Head.DTypeShift) | (1 << Head.NdimShift),
    type === undefined ? 1 : 0,
    3,
  );
  const numbers = heap.float64;
  numbers[position] = 0;
  numbers[position + 1] = length;
  numbers[position + 2] = size;
  argumentFacts.copiedBytes += view.byteLength;
  addOperand(view);
}

function isAscii(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) > 0x7f) return false;
  return true;
}

function writeString(text: string): void {
  // Most strings are short names, for which a loop is several times faster than the encoder.
  const encoded = isAscii(text) ? null : encoder.encode(text);
  const length = (encoded ?? text).length;
  const start = 8 * writeStart(Tag.String, length, Math.ceil(length / 8));
  const bytes = heap.bytes;
  if (encoded !== null) bytes.set(encoded, start);
  else for (let i = 0; i < length; i++) bytes[start + i] = text.charCodeAt(i);
}

/** Writes the items one by one, whatever they are. */
export function writeItems(items: unknown[], tag = Tag.List, depth = 0): void {
  if (depth > MAX_DIMS) throw nestingTooDeepError;
  const length = items.length;
  writeStart(tag, length, 0);
  for (let i = 0; i < length; i++) {
    const item = items[i];
    if (item === undefined)
      throw new PendingError(TypeError, `a list cannot hold undefined, but does at index ${i}`);
    writeValue(item, depth + 1);
  }
}

function writeObject(value: object | null, depth: number): void {
  if (value === null) {
    writeStart(Tag.None, 0, 0);
  } else if (ArrayBuffer.isView(value)) {
    writeView(value);
  } else if (Array.isArray(value)) {
    if (!writeRegularList(value)) writeItems(value, Tag.List, depth);
  } else if (value instanceof StorageView) {
    writeArray(value, value, depth);
  } else if (value instanceof Slice) {
    writeItems([value.start, value.stop, value.step], Tag.Slice, depth);
  } else if (value instanceof Complex) {
    writeComplex(value);
  } else if (/^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value))) {
    if (isDetached({ buffer: value as ArrayBuffer })) throw detachedBufferError;
    writeView(new DataView(value as ArrayBuffer));
  } else {
    throwUnsupported(value);
  }
}

function throwUnsupported(value: unknown): never {
  throw new PendingError(
    TypeError,
    `an argument must be an array, a list, a number or a string, but got ${describeValue(value)}`,
  );
}

export function writeValue(value: unknown, depth: number): void {
  if (value instanceof NDArray) {
    const state = getState(value);
    if (state.lifetime.closed) throw freedArrayError;
    writeArray(value, state, depth);
  } else if (typeof value === 'number') {
    const position = writeStart(Tag.Number, 0, 1);
    heap.float64[position] = value;
  } else if (typeof value === 'object') {
    writeObject(value, depth);
  } else if (value === undefined) {
    writeStart(Tag.Missing, 0, 0);
  } else if (typeof value === 'string') {
    writeString(value);
  } else if (typeof value === 'boolean') {
    writeStart(Tag.Bool, value ? 1 : 0, 0);
  } else if (typeof value === 'bigint') {
    if (!writeBigInt(value)) writeString((value < 0n ? -value : value).toString(2));
  } else {
    throwUnsupported(value);
  }
}
