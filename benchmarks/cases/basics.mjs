import { isNumlane, random, square } from '../../tests/support/inputs.mjs';

export const modes = ['freed', 'unfreed', 'typed'];

const isBatch = (row) => row.name.startsWith('knn') && row.mode === 'freed' && row.size >= 10_000;
const hasOverTenElements = (row) => row.size > 10;
export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 4, where: hasOverTenElements },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
  { title: 'the worst batch of knn_mindistance', peer: 'loop', minRatio: 3, where: isBatch },
  {
    title: 'the worst call on 10 elements',
    peer: 'NumPy',
    minRatio: 1,
    where: (row) => row.size === 10,
  },
];

const sizes = [10, 100, 10_000, 1_000_000];

const ediff1d = (dtype) => ({
  sizes,
  inputs: (n) => [random(dtype, n)],
  run: (np, a) => np.ediff1d(a),
  numpy: 'np.ediff1d(a)',
  loop(a) {
    const out = new a.constructor(a.length - 1);
    for (let i = 0; i < out.length; i++) out[i] = a[i + 1] - a[i];
    return out;
  },
});

const invert = (dtype) => ({
  sizes,
  inputs: (n) => [random(dtype, n)],
  run: (np, a) => np.invert(a),
  numpy: 'np.invert(a)',
  loop(a) {
    const out = new a.constructor(a.length);
    for (let i = 0; i < out.length; i++) out[i] = ~a[i];
    return out;
  },
});

const where = (dtype) => ({
  sizes,
  inputs: (n) => [random('bool', n), random(dtype, n), random(dtype, n)],
  run: (np, a, b, c) => np.where(a, b, c),
  numpy: 'np.where(a, b, c)',
  loop(a, b, c) {
    const out = new b.constructor(a.length);
    for (let i = 0; i < out.length; i++) out[i] = a[i] ? b[i] : c[i];
    return out;
  },
});

/** `batchedOperand` is 'points' against one box, or 'boxes' against one point. */
function mindistance(dtype, length, batchedOperand) {
  const [pointStep, boxStep] = batchedOperand === 'points' ? [length, 0] : [0, length];
  const shape = (n, step) => (step === 0 ? [length] : [Math.ceil(n / length), length]);
  return {
    sizes,
    inputs: (n) => [
      random(dtype, shape(n, pointStep)),
      random(dtype, shape(n, boxStep), 10, 40),
      random(dtype, shape(n, boxStep), 40, 70),
    ],
    run: (np, a, b, c) => np.knn_mindistance(a, b, c),
    peer: null,
    numpy: 'np.sqrt(np.square(a - np.clip(a, b, c)).sum(-1))',
    loop(point, lowest, highest) {
      const out = new point.constructor(Math.max(point.length, lowest.length) / length);
      for (let row = 0, p = 0, b = 0; row < out.length; row++, p += pointStep, b += boxStep) {
        let total = 0;
        for (let i = 0; i < length; i++) {
          const below = lowest[b + i] - point[p + i];
          const above = point[p + i] - highest[b + i];
          // Branches would be mispredicted; this form is the fastest that we found.
          const gap = (below + Math.abs(below) + above + Math.abs(above)) / 2;
          total += gap * gap;
        }
        out[row] = Math.sqrt(total);
      }
      return out;
    },
  };
}

export default {
  'ediff1d float64': ediff1d('float64'),
  'ediff1d int16': ediff1d('int16'),
  'ediff1d stepped': {
    modes: ['freed'],
    inputs: (n) => [random('float32', 2 * n)],
    setUp: (np, a) => [isNumlane(np) ? a.get('::2') : a.slice('::2')],
    run: (np, a) => np.ediff1d(a),
    numpySetUp: 'a = a[::2]',
    numpy: 'np.ediff1d(a)',
  },
  'invert uint8': invert('uint8'),
  'invert int32': invert('int32'),
  'where float64': where('float64'),
  'where uint8': where('uint8'),
  'where, a row broadcast': {
    modes: ['freed'],
    inputs: (n) => [
      random('bool', square(n)),
      random('float32', square(n)),
      random('float32', square(n)[0]),
    ],
    run: (np, a, b, c) => np.where(a, b, c),
    numpy: 'np.where(a, b, c)',
  },
  'split in 5': {
    sizes,
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.split(a, 5),
    numpy: 'np.split(a, 5)',
  },
  'knn_mindistance 2-d points': mindistance('float64', 2, 'points'),
  'knn_mindistance 3-d float32 boxes': mindistance('float32', 3, 'boxes'),
  'knn_mindistance 3-d points': { ...mindistance('float64', 3, 'points'), modes: ['freed'] },
  'knn_mindistance 16-d boxes': { ...mindistance('float32', 16, 'boxes'), modes: ['freed'] },
};
