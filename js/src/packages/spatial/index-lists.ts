// Unpacks the lists of indices that IndexLists in src/packages/spatial/tree_ranges.cpp writes.
import { getState, type NDArray } from '../../array/ndarray.js';
import type { Storage } from '../../memory/storage.js';
import { heap } from '../../runtime/wasm.js';

/** The nested lists from `axis` on. `row` is the flat index over the earlier axes. */
function buildNestedLists(words: Int32Array, base: number, axis: number, row: number): unknown[] {
  const ndim = words[base] as number;
  if (axis === ndim) {
    const bounds = base + 1 + ndim + 2 * row;
    const first = words[bounds] as number;
    const list = new Array<number>((words[bounds + 1] as number) - first);
    for (let i = 0; i < list.length; i++) list[i] = words[base + first + i] as number;
    return list;
  }
  const lists = new Array<unknown>(words[base + 1 + axis] as number);
  for (let i = 0; i < lists.length; i++)
    lists[i] = buildNestedLists(words, base, axis + 1, row * lists.length + i);
  return lists;
}

/** Frees `encoded`, the result of the last call, which is still in the heap. Counts pass unchanged. */
export default function takeIndexLists(encoded: NDArray | number): unknown {
  if (typeof encoded === 'number' || encoded.dtype !== 'uint32') return encoded;
  const lists = buildNestedLists(
    heap.int32,
    (getState(encoded).storage as Storage).address >>> 2,
    0,
    0,
  );
  encoded.dispose();
  return lists;
}
