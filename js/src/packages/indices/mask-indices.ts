import type { NDArray } from '../../array/ndarray.js';
import { nonzero, ones } from '../../generated/operators.js';
import { describeValue } from '../../runtime/errors.js';
import type { ArrayInput, Callback, Integer } from '../../types.js';

export default function maskIndices(n: Integer, maskFunction: Callback, k: Integer = 0): NDArray[] {
  if (typeof maskFunction !== 'function') {
    throw new TypeError(
      `mask_indices: mask_func must be a function, but got ${describeValue(maskFunction)}`,
    );
  }
  return nonzero(maskFunction(ones([n, n], 'int64'), k) as ArrayInput);
}
