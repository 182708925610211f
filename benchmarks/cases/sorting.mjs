import { random, square } from '../../tests/support/inputs.mjs';

export const modes = ['freed'];

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 4 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
  { title: 'sort, against TypedArray.prototype.sort', peer: 'loop', mean: 4 },
];

const sort = (dtype, low, high) => ({
  inputs: (n) => [random(dtype, n, low, high)],
  run: (np, a) => np.sort(a),
  numpy: 'np.sort(a)',
  loop: (a) => a.slice().sort(),
});

const sortAlong = (axis) => ({
  inputs: (n) => [random('float32', square(n))],
  run: (np, a) => np.sort(a, axis),
  numpy: `np.sort(a, ${axis})`,
});

const argsort = (dtype) => ({
  inputs: (n) => [random(dtype, n)],
  run: (np, a) => np.argsort(a, -1, 'stable'),
  peer: (np, a) => np.argsort(a),
  numpy: 'np.argsort(a, stable=True)',
});

/** Partitions differ between libraries, so only the kth element is returned. */
function getKth(partitioned, k) {
  const kth = partitioned.item(k);
  partitioned.dispose();
  return Number(kth);
}

export default {
  'sort float64': sort('float64', -100, 100),
  'sort float32': sort('float32'),
  'sort int32': sort('int32', -1e9, 1e9),
  'sort uint8': sort('uint8', 0, 256),
  'sort rows': sortAlong(1),
  'sort columns': sortAlong(0),
  'argsort float64': argsort('float64'),
  'argsort labels': argsort('int32'),
  lexsort: {
    inputs: (n) => [random('float64', n), random('int32', n)],
    run: (np, a, b) => np.lexsort([a, b]),
    numpy: 'np.lexsort((a, b))',
  },
  partition: {
    inputs: (n) => [random('float64', n), n / 2],
    run: (np, a, b) => getKth(np.partition(a, b), b),
    numpy: 'np.partition(a, b)[b]',
  },
  argpartition: {
    inputs: (n) => [random('float64', n), 10],
    run: (np, a, b) => getKth(np.argpartition(a, b), b),
    numpy: 'np.argpartition(a, b)[b]',
  },
  searchsorted: {
    inputs: (n) => [random('float64', n), random('float64', n)],
    setUp: (np, a, b) => [np.sort(a), b],
    run: (np, a, b) => np.searchsorted(a, b),
    numpySetUp: 'a = np.sort(a)',
    numpy: 'np.searchsorted(a, b)',
  },
  'unique labels': {
    inputs: (n) => [random('int32', n)],
    run: (np, a) => np.unique(a),
    numpy: 'np.unique(a)',
  },
  'unique float64': {
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.unique(a),
    numpy: 'np.unique(a)',
  },
  isin: {
    inputs: (n) => [random('int32', n, 0, n), random('int32', n / 10, 0, n)],
    run: (np, a, b) => np.isin(a, b),
    numpy: 'np.isin(a, b)',
  },
  intersect1d: {
    inputs: (n) => [random('int32', n, 0, 4 * n), random('int32', n, 0, 4 * n)],
    run: (np, a, b) => np.intersect1d(a, b),
    numpy: 'np.intersect1d(a, b)',
  },
};
