import { ufunc, ufuncs } from '../harness/ufuncs.mjs';

export default {
  // NumPy overflows on an int beyond int64, though only its truth matters.
  ...ufuncs('logical_and logical_or logical_xor', { hugeScalar: 2n ** 62n }),
  logical_not: ufunc('logical_not'),
};
