// The members of NDArray that call operators, which the class itself cannot import.
import { arrayMethods } from '../generated/NDArray.js';
import { imag, matrix_transpose, real } from '../generated/operators.js';
import { formatRepr, formatStr } from '../printing/arrays.js';
import { printOptions } from '../printing/options.js';
import type { Dynamic } from '../types.js';
import { iterateElements, toBytes, toList, toTypedArray } from './export-data.js';
import { fastPaths, getTranspose } from './fast-paths.js';
import { Flags } from './flags.js';
import { getLiveState, getState, NDArray } from './ndarray.js';

export interface ArrayMembers {
  /** A view with the axes reversed. */
  readonly T: NDArray;
  /** A view with the last two axes swapped. */
  readonly mT: NDArray;
  readonly real: NDArray;
  readonly imag: NDArray;
  readonly flags: Flags;
  /** The elements in C order, each read when it is reached. `item` and `put` take flat indices. */
  readonly flat: IterableIterator<Dynamic>;
  /** The elements as nested lists, or the one element of a 0-d array. */
  tolist(): Dynamic;
  /** A copy of the raw bytes, in C order. */
  tobytes(): Uint8Array<ArrayBuffer>;
  /** A copy in C order: bool as a Uint8Array, float16 as a Float32Array, and complex interleaved. */
  toTypedArray(): Dynamic;
  toString(): string;
}

const members: ArrayMembers & ThisType<NDArray> = {
  get T() {
    return getTranspose(this);
  },
  get mT() {
    return matrix_transpose(this);
  },
  get real() {
    return real(this);
  },
  get imag() {
    return imag(this);
  },
  get flags() {
    return new Flags(this);
  },
  get flat() {
    return iterateElements(this);
  },
  tolist() {
    return toList(this);
  },
  tobytes() {
    return toBytes(this) as Uint8Array<ArrayBuffer>;
  },
  toTypedArray() {
    return toTypedArray(this);
  },
  toString() {
    getLiveState(this, 'toString');
    return formatStr(this, printOptions);
  },
  // What Node's console.log shows.
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return getState(this).lifetime.closed ? 'array(<freed>)' : formatRepr(this, printOptions);
  },
};

for (const source of [fastPaths, arrayMethods, members]) {
  for (const key of Reflect.ownKeys(source)) {
    if (Object.hasOwn(NDArray.prototype, key)) continue;
    const descriptor = Object.getOwnPropertyDescriptor(source, key);
    Object.defineProperty(NDArray.prototype, key, { ...descriptor, enumerable: false });
  }
}
