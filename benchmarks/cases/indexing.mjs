import { random, square } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 3 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

const getSideLength = (n) => square(n)[0];
const points = (n) => [Math.ceil(n / 3), 3];
const indices = (count, length, dtype = 'int64') => random(dtype, count, 0, length);

/** Makes the second input, of numbers below 100, a mask that holds for `percent` of its items. */
const withDensity = (percent) => ({
  setUp: (np, a, b, c) => [a, np.less(b, percent), c],
  numpySetUp: `b = b < ${percent}`,
});

const getMasked = (dtype, percent) => ({
  ...withDensity(percent),
  inputs: (n) => [random(dtype, n), random('uint8', n)],
  run: (_, a, b) => a.get(b),
  peer: (np, a, b) => np.compress(b, a),
  numpy: 'a[b]',
});

/** A case that writes to its first input, and returns that to be compared. */
function makeInPlaceCase({ run, peer = run, numpy, ...rest }) {
  const returnFirstInput = (write) => (np, a, b, c) => {
    write(np, a, b, c);
    return a;
  };
  return {
    ...rest,
    inPlace: true,
    run: returnFirstInput(run),
    peer: returnFirstInput(peer),
    numpy: `(${numpy}, a)[1]`,
  };
}

const clearMasked = (dtype, percent) =>
  makeInPlaceCase({
    ...withDensity(percent),
    inputs: (n) => [random(dtype, n), random('uint8', n), random(dtype, 1, 0, 0)],
    run: (_, a, b) => a.set(b, 0),
    peer: (np, a, b, c) => np.putmask(a, b, c),
    numpy: 'a.__setitem__(b, 0)',
  });

export default {
  'a[mask], float64, 50%': getMasked('float64', 50),
  'a[mask], float32, 2%': getMasked('float32', 2),
  'a[mask], uint8, 90%': getMasked('uint8', 90),
  'a[mask] = 0, float64, 2%': clearMasked('float64', 2),
  'a[mask] = 0, uint8, 50%': clearMasked('uint8', 50),
  'a[mask] = values, float32': makeInPlaceCase({
    inputs: (n) => [random('float32', n), random('bool', n), random('float32', n)],
    setUp: (np, a, b, c) => [a, b, np.compress(b, c)],
    numpySetUp: 'c = c[b]',
    run: (_, a, b, c) => a.set(b, c),
    peer: (np, a, b, c) => np.place(a, b, c),
    numpy: 'a.__setitem__(b, c)',
  }),
  'points[mask]': {
    inputs: (n) => [random('float64', points(n)), random('bool', points(n)[0])],
    run: (_, a, b) => a.get(b),
    peer: (np, a, b) => np.compress(b, a, 0),
    numpy: 'a[b]',
  },
  'points[indices], float32': {
    inputs: (n) => [random('float32', points(n)), indices(points(n)[0], points(n)[0])],
    run: (_, a, b) => a.get(b),
    peer: (np, a, b) => np.take(a, b, 0),
    numpy: 'a[b]',
  },
  'table[image], uint8': {
    inputs: (n) => [random('uint8', 256, 0, 256), random('uint8', square(n), 0, 256)],
    run: (_, a, b) => a.get(b),
    peer: (np, a, b) => np.take(a, b),
    numpy: 'a[b]',
  },
  'a[:, columns]': {
    inputs: (n) => [random('float64', square(n)), indices(getSideLength(n) / 2, getSideLength(n))],
    run: (_, a, b) => a.get(':', b),
    peer: (np, a, b) => np.take(a, b, 1),
    numpy: 'a[:, b]',
  },
  'rgba[:, [2, 1, 0]]': {
    inputs: (n) => [random('uint8', [n / 4, 4]), [2, 1, 0]],
    run: (_, a, b) => a.get(':', b),
    peer: (np, a, b) => np.take(a, b, 1),
    numpy: 'a[:, b]',
  },
  'a[rows, columns]': {
    inputs: (n) => [
      random('float64', square(n)),
      ...Array(2).fill(indices(n, getSideLength(n), 'int32')),
    ],
    run: (_, a, b, c) => a.get(b, c),
    peer: (np, a, b, c) => np.vindex(a, b, c),
    numpy: 'a[b, c]',
  },
  'take, int32 indices': {
    inputs: (n) => [random('float64', n), indices(n, n, 'int32')],
    run: (np, a, b) => np.take(a, b),
    numpy: 'np.take(a, b)',
  },
  put: makeInPlaceCase({
    inputs: (n) => [random('float64', n), indices(n, n), random('float64', n)],
    // numpy-ts takes only a list of indices.
    setUp: (np, a, b, c) => [a, np.vindex ? b.tolist().map(Number) : b, c],
    run: (np, a, b, c) => np.put(a, b, c),
    numpy: 'np.put(a, b, c)',
  }),
  take_along_axis: {
    inputs: (n) => [random('float64', square(n)), indices(square(n), getSideLength(n))],
    run: (np, a, b) => np.take_along_axis(a, b, 1),
    numpy: 'np.take_along_axis(a, b, 1)',
  },
  argwhere: {
    inputs: (n) => [random('bool', square(n))],
    run: (np, a) => np.argwhere(a),
    numpy: 'np.argwhere(a)',
  },
  select: {
    inputs: (n) => [
      random('bool', n),
      random('bool', n),
      random('float64', n),
      random('float64', n),
    ],
    run: (np, a, b, c, d) => np.select([a, b], [c, d]),
    numpy: 'np.select([a, b], [c, d])',
  },
  choose: {
    inputs: (n) => [indices(n, 3, 'int32'), ...Array(3).fill(random('float32', n))],
    run: (np, a, b, c, d) => np.choose(a, [b, c, d]),
    numpy: 'np.choose(a, [b, c, d])',
  },
  unravel_index: {
    inputs: (n) => [indices(n, 480 * 640, 'int32'), [480, 640]],
    run: (np, a, b) => np.unravel_index(a, b),
    numpy: 'np.unravel_index(a, b)',
  },
  triu_indices: {
    inputs: (n) => [getSideLength(n)],
    run: (np, a) => np.triu_indices(a, 1),
    numpy: 'np.triu_indices(a, 1)',
  },
  'a[i]': {
    sizes: [10_000],
    inputs: (n) => [random('float64', n)],
    run: (_, a) => a.get(7),
    peer: (_, a) => a.get([7]),
    numpy: 'a[7]',
  },
  'a[i, j]': {
    sizes: [10_000],
    inputs: (n) => [random('float64', square(n))],
    run: (_, a) => a.get(7, 3),
    peer: (_, a) => a.get([7, 3]),
    numpy: 'a[7, 3]',
  },
  'a[i, j] = v': makeInPlaceCase({
    sizes: [10_000],
    inputs: (n) => [random('float64', square(n))],
    run: (_, a) => a.set(7, 3, 1.5),
    peer: (_, a) => a.set([7, 3], 1.5),
    numpy: 'a.__setitem__((7, 3), 1.5)',
  }),
  'a[1:]': {
    sizes: [10_000],
    inputs: (n) => [random('float64', n)],
    run: (_, a) => a.get('1:'),
    peer: (_, a) => a.slice('1:'),
    numpy: 'a[1:]',
  },
};
