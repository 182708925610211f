import type { NDArray } from '../array/ndarray.js';
import { array } from '../generated/operators.js';
import { describeValue, ValueError } from '../runtime/errors.js';
import type { DTypeInput, Integer, Scalar } from '../types.js';
import { readInteger } from './checks.js';

/** Leaves the iterator open, so that a later call can resume where this one stopped. */
function takeFirst(iter: Iterable<Scalar>, count: number): Scalar[] {
  const iterator = iter[Symbol.iterator]();
  const items: Scalar[] = [];
  while (items.length < count) {
    const next = iterator.next();
    if (next.done)
      throw new ValueError(
        `fromiter: count is ${count}, but iter yields only ${items.length} items`,
      );
    items.push(next.value);
  }
  return items;
}

export default function fromiter(
  iter: Iterable<Scalar>,
  dtype: DTypeInput,
  count: Integer = -1,
): NDArray {
  if (typeof iter?.[Symbol.iterator] !== 'function')
    throw new TypeError(`fromiter: iter must be iterable, but got ${describeValue(iter)}`);
  const itemCount = readInteger('fromiter', 'count', count);
  const result = array(itemCount < 0 ? [...iter] : takeFirst(iter, itemCount), dtype);
  if (result.ndim === 1) return result;
  throw new TypeError(
    `fromiter: iter must yield scalars, but yields items of shape [${result.shape.slice(1)}]`,
  );
}
