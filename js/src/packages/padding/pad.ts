import type { NDArray } from '../../array/ndarray.js';
import { _pad, asarray, broadcast_to, moveaxis } from '../../generated/operators.js';
import { forEachAxisSlice } from '../../lib/apply-along-axis.js';
import { IndexError } from '../../runtime/errors.js';
import { isPlainObject } from '../../runtime/plain-object.js';
import type { ArrayInput, Callback } from '../../types.js';

/** A pair for each axis, from an object whose keys are axes. */
function getWidthPairs(byAxis: object, ndim: number): unknown[] {
  const pairs: unknown[] = Array.from({ length: ndim }, () => [0, 0]);
  for (const [key, width] of Object.entries(byAxis)) {
    const axis = Number(key);
    if (!(Number.isInteger(axis) && axis >= -ndim && axis < ndim))
      throw new IndexError(`pad: pad_width has the axis ${key}, but array has ${ndim} dimensions`);
    pairs[axis < 0 ? axis + ndim : axis] = Array.isArray(width) ? width : [width, width];
  }
  return pairs;
}

export default function pad(
  array: ArrayInput,
  padWidth: unknown,
  mode?: string | Callback,
  statLength?: unknown,
  constantValues?: unknown,
  endValues?: unknown,
  reflectType?: unknown,
  kwargs: object = {},
): NDArray {
  const widths = isPlainObject(padWidth) ? getWidthPairs(padWidth, asarray(array).ndim) : padWidth;
  if (typeof mode !== 'function')
    return _pad(array, widths, mode, statLength, constantValues, endValues, reflectType) as NDArray;
  const padded = _pad(array, widths) as NDArray;
  const pairs = broadcast_to(widths as ArrayInput, [padded.ndim, 2]).tolist();
  for (let axis = 0; axis < padded.ndim; axis++)
    forEachAxisSlice(moveaxis(padded, axis, -1), (slice) => mode(slice, pairs[axis], axis, kwargs));
  return padded;
}
