import { NDArray } from '../array/ndarray.js';
import { asarray, ones, zeros_like } from '../generated/operators.js';
import { describeValue, ValueError } from '../runtime/errors.js';
import type { ArrayInput, Callback, Scalar } from '../types.js';

/** The conditions along the first axis of one array. A single one need not be in a list. */
function stackConditions(condlist: ArrayInput, x: NDArray): NDArray {
  const conditions = asarray(condlist, 'bool');
  const isArrayList = Array.isArray(condlist) && condlist[0] instanceof NDArray;
  const isSingle = conditions.ndim === 0 || (conditions.ndim === 1 && x.ndim > 0 && !isArrayList);
  return isSingle ? conditions.get(null) : conditions;
}

export default function piecewise(
  input: ArrayInput,
  condlist: ArrayInput,
  funclist: readonly (Callback | Scalar)[],
  args: unknown[] = [],
): NDArray {
  if (!Array.isArray(funclist))
    throw new TypeError(`piecewise: funclist must be a list, but got ${describeValue(funclist)}`);
  const x = asarray(input);
  const conditions = stackConditions(condlist, x);
  const count = conditions.shape[0] as number;
  if (funclist.length !== count && funclist.length !== count + 1) {
    throw new ValueError(
      `piecewise: funclist must have ${count} or ${count + 1} items for the ${count} conditions of condlist, but has ${funclist.length}`,
    );
  }
  const result = zeros_like(x);
  const defaultMask = ones(conditions.shape.slice(1), 'bool');
  for (const [i, piece] of funclist.entries()) {
    const mask = i < count ? conditions.get(i, '...') : defaultMask;
    if (i < count && funclist.length > count) defaultMask.set(mask, false);
    if (typeof piece !== 'function') {
      result.set(mask, piece);
      continue;
    }
    const values: NDArray = x.get(mask);
    if (values.size > 0) result.set(mask, piece(values, ...args));
  }
  return result;
}
