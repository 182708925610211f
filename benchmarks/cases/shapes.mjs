// Creation, manipulation, copies and casts.
import { random, square } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 3 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

const getSideLength = (n) => square(n)[0];
const vectors = (count, dtype) => (n) =>
  Array.from({ length: count }, () => random(dtype, Math.round(n / count)));
const matrix = (dtype) => (n) => [random(dtype, square(n))];
const image = (dtype) => (n) => [random(dtype, [...square(n / 3), 3])];

const cast = (from, to) => ({
  inputs: (n) => [random(from, n)],
  run: (_np, a) => a.astype(to),
  numpy: `a.astype('${to}')`,
});

/** A contiguous copy of a view, which is made beforehand. */
const makeContiguousCopyCase = (inputs, view, numpyView) => ({
  inputs,
  setUp: (np, a) => [view(np, a)],
  numpySetUp: `a = ${numpyView}`,
  run: (np, a) => np.ascontiguousarray(a),
  numpy: 'np.ascontiguousarray(a)',
});

const transposed = (dtype) => makeContiguousCopyCase(matrix(dtype), (_np, a) => a.T, 'a.T');
const sliced = (inputs, index) =>
  makeContiguousCopyCase(
    inputs,
    (_np, a) => (a.slice ? a.slice(...index.split(', ')) : a.get(index)),
    `a[${index}]`,
  );

export default {
  zeros: { inputs: (n) => [n], run: (np, n) => np.zeros([n]), numpy: 'np.zeros(a)' },
  full: { inputs: (n) => [n], run: (np, n) => np.full([n], 2.5), numpy: 'np.full(a, 2.5)' },
  arange: { inputs: (n) => [n], run: (np, n) => np.arange(n), numpy: 'np.arange(a)' },
  linspace: {
    inputs: (n) => [n],
    run: (np, n) => np.linspace(0, 1, n),
    numpy: 'np.linspace(0, 1, a)',
  },
  eye: { inputs: (n) => [getSideLength(n)], run: (np, n) => np.eye(n), numpy: 'np.eye(a)' },
  tril: { inputs: matrix('float64'), run: (np, a) => np.tril(a), numpy: 'np.tril(a)' },
  meshgrid: {
    inputs: (n) => [random('float64', getSideLength(n)), random('float64', getSideLength(n))],
    run: (np, a, b) => np.meshgrid(a, b),
    numpy: 'np.meshgrid(a, b)',
  },

  'astype uint8 to float32': cast('uint8', 'float32'),
  'astype float64 to uint8': cast('float64', 'uint8'),
  'astype float64 to float32': cast('float64', 'float32'),
  'astype float32 to int32': cast('float32', 'int32'),
  'astype int64 to float64': cast('int64', 'float64'),

  'copy a transposed float64 matrix': transposed('float64'),
  'copy a transposed uint8 matrix': transposed('uint8'),
  'copy uint8 HWC to CHW': makeContiguousCopyCase(
    image('uint8'),
    (np, a) => np.transpose(a, [2, 0, 1]),
    'a.transpose(2, 0, 1)',
  ),
  'copy float32 CHW to HWC': makeContiguousCopyCase(
    (n) => [random('float32', [3, ...square(n / 3)])],
    (np, a) => np.transpose(a, [1, 2, 0]),
    'a.transpose(1, 2, 0)',
  ),
  'copy every other row and column': sliced(matrix('float32'), '::2, ::2'),
  'copy a mirrored RGB image': sliced(image('uint8'), ':, ::-1'),

  reshape: {
    sizes: [100],
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.reshape(a, [10, -1]),
    numpy: 'np.reshape(a, (10, -1))',
  },
  'reshape as a method': {
    sizes: [100],
    inputs: (n) => [random('float64', n)],
    run: (_np, a) => a.reshape(10, -1),
    numpy: 'a.reshape(10, -1)',
  },
  expand_dims: {
    sizes: [100],
    inputs: matrix('float64'),
    run: (np, a) => np.expand_dims(a, 0),
    numpy: 'np.expand_dims(a, 0)',
  },

  concatenate: {
    inputs: vectors(2, 'float64'),
    run: (np, a, b) => np.concatenate([a, b]),
    numpy: 'np.concatenate([a, b])',
  },
  'hstack float32 matrices': {
    inputs: (n) => [0, 1].map(() => random('float32', [getSideLength(n), getSideLength(n) / 2])),
    run: (np, a, b) => np.hstack([a, b]),
    numpy: 'np.hstack([a, b])',
  },
  'column_stack x, y and z': {
    inputs: vectors(3, 'float64'),
    run: (np, a, b, c) => np.column_stack([a, b, c]),
    numpy: 'np.column_stack([a, b, c])',
  },
  'stack RGBA planes': {
    inputs: vectors(4, 'uint8'),
    run: (np, a, b, c, d) => np.stack([a, b, c, d], -1),
    numpy: 'np.stack([a, b, c, d], -1)',
  },
  'tile a row': {
    inputs: (n) => [random('float64', getSideLength(n)), getSideLength(n)],
    run: (np, a, rows) => np.tile(a, [rows, 1]),
    numpy: 'np.tile(a, (b, 1))',
  },
  'repeat each element': {
    inputs: (n) => [random('float64', n / 5)],
    run: (np, a) => np.repeat(a, 5),
    numpy: 'np.repeat(a, 5)',
  },
  'roll the columns': {
    inputs: matrix('float64'),
    run: (np, a) => np.roll(a, 1, 1),
    numpy: 'np.roll(a, 1, 1)',
  },
  'pad with zeros': {
    inputs: matrix('float64'),
    run: (np, a) => np.pad(a, 1),
    numpy: 'np.pad(a, 1)',
  },
  'pad by reflection': {
    inputs: matrix('float32'),
    run: (np, a) => np.pad(a, 2, 'reflect'),
    numpy: "np.pad(a, 2, 'reflect')",
  },
  'insert one': {
    inputs: vectors(1, 'float64'),
    run: (np, a) => np.insert(a, 50, 1.5),
    numpy: 'np.insert(a, 50, 1.5)',
  },
  packbits: {
    inputs: (n) => [random('uint8', n, 0, 2)],
    run: (np, a) => np.packbits(a),
    numpy: 'np.packbits(a)',
  },
};
