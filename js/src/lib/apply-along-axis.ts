import type { NDArray } from '../array/ndarray.js';
import { array, asarray, empty, moveaxis } from '../generated/operators.js';
import { ValueError } from '../runtime/errors.js';
import type { ArrayInput, Callback, Integer } from '../types.js';
import { readInteger, requireFunction } from './checks.js';

export function forEachAxisSlice(view: NDArray, visit: (slice: NDArray) => void): void {
  if (view.ndim === 1) visit(view);
  else for (const part of view) forEachAxisSlice(part, visit);
}

/** The result for each line, along the first axis. The first result determines the shape. */
function collectResults(slices: NDArray, apply: (slice: NDArray) => ArrayInput): NDArray {
  const count = slices.shape.slice(0, -1).reduce((product, length) => product * length, 1);
  if (count === 0)
    throw new ValueError(
      `apply_along_axis: arr must have at least one 1-d slice, but its other axes have shape [${slices.shape.slice(0, -1)}]`,
    );
  // Scalar results are passed to wasm together, as one list.
  const scalars: ArrayInput[] = [];
  let table: NDArray | undefined;
  let row = 0;
  forEachAxisSlice(slices, (slice) => {
    const result = apply(slice);
    if (row === 0 && typeof result === 'object') {
      const first = asarray(result);
      table = empty([count, ...first.shape], first.dtype);
    }
    if (table === undefined) scalars.push(result);
    else table.set(row, result);
    row++;
  });
  return table ?? array(scalars);
}

export default function applyAlongAxis(
  func1d: Callback,
  axis: Integer,
  arr: ArrayInput,
  args: unknown[],
): NDArray {
  requireFunction('apply_along_axis', 'func1d', func1d);
  const given = readInteger('apply_along_axis', 'axis', axis);
  const slices = moveaxis(arr, given, -1);
  const results = collectResults(slices, (slice) => func1d(slice, ...args) as ArrayInput);
  const outer = slices.shape.slice(0, -1);
  const inner = results.shape.slice(1);
  const getAxesFrom = (first: number): number[] => inner.map((_, i) => first + i);
  return moveaxis(
    results.reshape([...outer, ...inner]),
    getAxesFrom(outer.length),
    getAxesFrom(given < 0 ? given + slices.ndim : given),
  );
}
