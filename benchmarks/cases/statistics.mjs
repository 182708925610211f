import { random, square } from '../../tests/support/inputs.mjs';

export const modes = ['freed'];

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 4 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

export default {
  median: {
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.median(a),
    numpy: 'np.median(a)',
  },
  'median of columns': {
    inputs: (n) => [random('float64', square(n))],
    run: (np, a) => np.median(a, 0),
    numpy: 'np.median(a, 0)',
  },
  'nanmedian float32': {
    inputs: (n) => [random('float32', n)],
    run: (np, a) => np.nanmedian(a),
    numpy: 'np.nanmedian(a)',
  },
  'percentile int32': {
    inputs: (n) => [random('int32', n, 0, 1e6)],
    run: (np, a) => np.percentile(a, 95),
    numpy: 'np.percentile(a, 95)',
  },
  bincount: {
    inputs: (n) => [random('int32', n)],
    run: (np, a) => np.bincount(a),
    numpy: 'np.bincount(a)',
  },
  'bincount weighted': {
    inputs: (n) => [random('int32', n), random('float64', n)],
    run: (np, a, b) => np.bincount(a, b),
    numpy: 'np.bincount(a, b)',
  },
  histogram: {
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.histogram(a, 50),
    numpy: 'np.histogram(a, 50)',
  },
  'histogram of an image': {
    inputs: (n) => [random('uint8', square(n), 0, 256)],
    run: (np, a) => np.histogram(a, 256, [0, 256]),
    numpy: 'np.histogram(a, 256, (0, 256))',
  },
  histogram2d: {
    inputs: (n) => [random('float64', n), random('float64', n)],
    run: (np, a, b) => np.histogram2d(a, b, 20),
    numpy: 'np.histogram2d(a, b, 20)',
  },
};
