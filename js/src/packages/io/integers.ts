// Integers of any size, for binary_repr and base_repr.

import { NDArray } from '../../array/ndarray.js';
import { describeValue, MemoryError } from '../../runtime/errors.js';

const MAX_DIGITS = 2 ** 28;

export function readBigInt(caller: string, name: string, given: unknown): bigint {
  const value = given instanceof NDArray && given.ndim === 0 ? given.item() : given;
  if (Number.isInteger(value) || typeof value === 'bigint' || typeof value === 'boolean')
    return BigInt(value);
  throw new TypeError(`${caller}: ${name} must be an integer, but got ${describeValue(given)}`);
}

export function readDigitCount(caller: string, name: string, given: unknown): number {
  const count = Number(readBigInt(caller, name, given));
  if (count <= MAX_DIGITS) return count;
  throw new MemoryError(`${caller}: ${name} can be at most ${MAX_DIGITS}, but got ${count}`);
}
