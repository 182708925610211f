import { indices, unstack } from '../generated/operators.js';
import type { Callback, DTypeInput, Integers } from '../types.js';
import { requireFunction } from './checks.js';

export default function fromfunction(
  fn: Callback,
  shape: Integers,
  dtype?: DTypeInput | null,
): unknown {
  requireFunction('fromfunction', 'function', fn);
  return fn(...unstack(indices(shape, dtype ?? 'float64')));
}
