import { Complex } from '../array/complex.js';
import { getState, type NDArray } from '../array/ndarray.js';
import { MAX_DIMS } from '../call/write-literals.js';
import { asarray } from '../generated/operators.js';
import { evaluateTogether } from '../graph/materialize.js';
import { findArrays } from '../memory/find-arrays.js';
import { describeValue, ValueError } from '../runtime/errors.js';
import type { ArrayInput } from '../types.js';

function isScalar(value: unknown): boolean {
  const type = typeof value;
  return type === 'number' || type === 'bigint' || type === 'boolean' || value instanceof Complex;
}

function isNumberList(value: unknown, depth = 0): boolean {
  if (!Array.isArray(value) || depth === MAX_DIMS) return false;
  for (const item of value)
    if (!isScalar(item) && item !== null && !isNumberList(item, depth + 1)) return false;
  return true;
}

function convertArgument(value: unknown): unknown {
  const isTypedArray = ArrayBuffer.isView(value) && 'length' in value;
  if (!isTypedArray && !isNumberList(value)) return value;
  try {
    return asarray(value as ArrayInput);
  } catch (error) {
    if (error instanceof ValueError) return value; // A ragged list is not an array.
    throw error;
  }
}

/** A function that takes an NDArray can be called, once fused, with any array. */
type ArrayInputs<Args extends unknown[]> = {
  [I in keyof Args]: Args[I] extends NDArray ? ArrayInput : Args[I];
};

/** Returns a function that calls `fn` with its typed arrays and lists of numbers as NDArrays, and materializes the arrays that it returns. */
export function fuse<Result, Args extends unknown[] = NDArray[]>(
  fn: (...args: Args) => Result,
): (...args: ArrayInputs<Args>) => Result {
  if (typeof fn !== 'function')
    throw new TypeError(`fuse: fn must be a function, but got ${describeValue(fn)}`);
  return function (this: unknown, ...args) {
    const result = fn.apply(this, args.map(convertArgument) as Args);
    evaluateTogether(findArrays(result).flatMap((array) => getState(array).storage ?? []));
    return result;
  };
}
