// Argument checks for the functions that are implemented in TypeScript.

import { NDArray } from '../array/ndarray.js';
import { describeValue } from '../runtime/errors.js';

export function requireFunction(caller: string, name: string, value: unknown): void {
  if (typeof value !== 'function')
    throw new TypeError(`${caller}: ${name} must be a function, but got ${describeValue(value)}`);
}

export function requireStrings(caller: string, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values))
    if (typeof value !== 'string')
      throw new TypeError(`${caller}: ${name} must be a string, but got ${describeValue(value)}`);
}

export function readInteger(caller: string, name: string, value: unknown): number {
  const item = value instanceof NDArray && value.ndim === 0 ? value.tolist() : value;
  if (typeof item === 'bigint' || Number.isInteger(item)) return Number(item);
  throw new TypeError(`${caller}: ${name} must be an integer, but got ${describeValue(value)}`);
}
