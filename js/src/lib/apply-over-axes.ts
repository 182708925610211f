import type { NDArray } from '../array/ndarray.js';
import { asarray, expand_dims, ravel } from '../generated/operators.js';
import { ValueError } from '../runtime/errors.js';
import type { ArrayInput, Callback, Integers } from '../types.js';
import { readInteger, requireFunction } from './checks.js';

export default function applyOverAxes(func: Callback, a: ArrayInput, axes: Integers): NDArray {
  requireFunction('apply_over_axes', 'func', func);
  let value = asarray(a);
  const { ndim } = value;
  for (const item of ravel(axes).tolist()) {
    const given = readInteger('apply_over_axes', 'axes', item);
    const axis = given < 0 ? given + ndim : given;
    value = asarray(func(value, axis) as ArrayInput);
    if (value.ndim === ndim - 1) value = expand_dims(value, axis);
    if (value.ndim !== ndim) {
      throw new ValueError(
        `apply_over_axes: func must return ${ndim} or ${ndim - 1} dimensions, but returned ${value.ndim}`,
      );
    }
  }
  return value;
}
