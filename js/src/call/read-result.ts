import { Complex } from '../array/complex.js';
import { NDArray, wrapView } from '../array/ndarray.js';
import { Slice } from '../array/slice.js';
import { type ErrorKind, Head, Tag } from '../generated/enums.js';
import { Constant, type OpaqueBytes, type StorageView } from '../memory/recipe.js';
import { addToLru } from '../memory/residency.js';
import { Storage } from '../memory/storage.js';
import { joinHalves } from '../runtime/element-types.js';
import { errorClasses, outOfMemoryError, PendingError } from '../runtime/errors.js';
import { frame } from '../runtime/frame.js';
import { heap } from '../runtime/wasm.js';
import { addOperand, getBytes, getOperand } from './operands.js';

/** The last buffer that the last call made, if it made one. */
export const resultFacts = { newAddress: 0, newBytes: -1 };

export const NEEDS_VALUES = Symbol('needs values');

/** An elementwise call that C++ has checked, and not run. */
export class DeferredStep {
  readonly loop: OpaqueBytes;
  /** Those of the result. */
  readonly head: number;
  readonly layout: number[];
  readonly inputs: (NDArray | Constant)[];

  constructor(inputCount: number) {
    this.loop = readOpaqueBytes();
    this.head = (heap.int32[2 * frame.next] as number) & ~0xff;
    const length = 2 * ((this.head >> Head.NdimShift) & 0xff);
    this.layout = readLayout(frame.next + 2, length);
    frame.next += 2 + length;
    this.inputs = readList(inputCount) as (NDArray | Constant)[];
  }
}

function readOpaqueBytes(): OpaqueBytes {
  const halves = heap.int32;
  const index = 2 * frame.next;
  frame.next += 2;
  return [halves[index], halves[index + 1], halves[index + 2], halves[index + 3]] as OpaqueBytes;
}

const decoder = new TextDecoder();

function readNumber(): number {
  return heap.float64[frame.next++] as number;
}

/** V8 boxes a number that was read as a float64 in each field that holds it, unless it is converted. */
function readSize(position: number): number {
  const value = heap.float64[position] as number;
  return (value | 0) === value ? value | 0 : value;
}

/** Layouts never change, so consecutive results that are alike share one. */
let lastLayout: number[] = [];

function readLayout(position: number, length: number): number[] {
  const numbers = heap.float64;
  const last = lastLayout;
  let same = last.length === length ? 0 : -1;
  while (same >= 0 && same < length && last[same] === numbers[position + same]) same++;
  if (same === length) return last;
  const layout = new Array<number>(length);
  for (let i = 0; i < length; i++) layout[i] = readSize(position + i);
  lastLayout = layout;
  return layout;
}

function readArray(head: number, storage: Storage | null): NDArray {
  const position = frame.next;
  const length = 2 * ((head >> Head.NdimShift) & 0xff);
  const layout = readLayout(position + 1, length);
  frame.next = position + 1 + length;
  return new NDArray(storage, head & ~0xff, readSize(position), layout);
}

export function readNewArray(head: number, address: number): NDArray {
  const storage = new Storage(address, readSize(frame.next++), null);
  addToLru(storage);
  resultFacts.newAddress = address;
  resultFacts.newBytes = storage.byteLength;
  const array = readArray(head, storage);
  storage.owner = array;
  return array;
}

function getStorage(slot: number): Storage | null {
  const bytes = getBytes(slot);
  return ArrayBuffer.isView(bytes) ? new Storage(0, bytes.byteLength, bytes) : bytes;
}

function getOperandAsArray(slot: number): NDArray | StorageView {
  const operand = getOperand(slot);
  return ArrayBuffer.isView(operand) ? wrapView(operand) : operand;
}

function readString(length: number): string {
  const start = 8 * frame.next;
  frame.next += Math.ceil(length / 8);
  const bytes = heap.bytes;
  // Most strings are short names, for which a loop is several times faster than the decoder.
  let text = '';
  for (let i = 0; i < length; i++) {
    const code = bytes[start + i] as number;
    if (code > 0x7f || length > 32) return decoder.decode(bytes.subarray(start, start + length));
    text += String.fromCharCode(code);
  }
  return text;
}

function readList(length: number): unknown[] {
  const items = [];
  for (let i = 0; i < length; i++) items.push(readValue());
  return items;
}

function readFields(isTuple: boolean): object {
  const names = (readValue() as string).split(' ');
  const items = readValue() as unknown[];
  const result = isTuple ? items : {};
  // A tuple's fields are hidden, so that it spreads and compares as a plain list does.
  names.forEach((name, i) => {
    Object.defineProperty(result, name, {
      value: items[i],
      enumerable: !isTuple,
      writable: true,
      configurable: true,
    });
  });
  return result;
}

function readInteger(isSigned: boolean): number | bigint {
  const low = heap.int32[2 * frame.next] as number;
  const high = heap.int32[2 * frame.next++ + 1] as number;
  return joinHalves(low, isSigned ? high : high >>> 0);
}

function readUncommon(head: number, payload: number): unknown {
  switch ((head & 0xff) as Tag) {
    case Tag.None:
      return null;
    case Tag.Bool:
      return payload !== 0;
    case Tag.Int64:
      return readInteger(true);
    case Tag.UInt64:
      return readInteger(false);
    case Tag.Complex:
      return new Complex(readNumber(), readNumber());
    case Tag.String:
      return readString(payload);
    case Tag.List:
      return readList(payload);
    case Tag.Slice:
      return new Slice(...(readList(payload) as [number, number, number]));
    case Tag.Record:
      return readFields(false);
    case Tag.NamedTuple:
      return readFields(true);
    case Tag.Spec:
      return readArray(head, null);
    case Tag.OperandRef:
      return getOperandAsArray(payload);
    case Tag.Deferred:
      return new DeferredStep(payload);
    case Tag.Constant:
      return new Constant(head & ~0xff, readOpaqueBytes());
    case Tag.NeedsValues:
      return NEEDS_VALUES;
    case Tag.Failure:
      throw new PendingError(errorClasses[payload as ErrorKind], readValue() as string);
    case Tag.HeapFull:
      throw outOfMemoryError;
    default:
      return undefined;
  }
}

/** Reads the next value of the frame, or throws the PendingError that replaces it. */
export function readValue(): unknown {
  const position = frame.next++;
  const head = heap.int32[2 * position] as number;
  const payload = heap.int32[2 * position + 1] as number;
  switch ((head & 0xff) as Tag) {
    case Tag.Resident:
      return addOperand(readNewArray(head, payload));
    case Tag.View:
      return readArray(head, getStorage(payload));
    case Tag.Number:
      return readNumber();
    default:
      return readUncommon(head, payload);
  }
}
