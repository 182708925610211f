import type { NDArray } from '../../array/ndarray.js';

export default function takePairs([pairs, asLists]: [NDArray, boolean]): unknown {
  if (!asLists) return pairs;
  const lists = pairs.tolist();
  pairs.dispose();
  return lists;
}
