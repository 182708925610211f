import { random, square } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 3 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

const flat = (n) => [n];
const points = (n) => [Math.ceil(n / 3), 3];
const pixels = (n) => [n / 4, 4];

/** `np[name](a, axis)` on an array whose shape `shapeOf` gives. */
function reduction(name, dtype, getShape, axis, ...range) {
  return {
    inputs: (n) => [random(dtype, getShape(n), ...range)],
    run: axis === undefined ? (np, a) => np[name](a) : (np, a) => np[name](a, axis),
    numpy: `np.${name}(a, ${axis ?? 'None'})`,
  };
}

export default {
  'sum float64': reduction('sum', 'float64', flat),
  'sum float32': reduction('sum', 'float32', flat),
  'sum uint8': reduction('sum', 'uint8', flat),
  'sum bool': reduction('sum', 'bool', flat),
  'sum axis 0': reduction('sum', 'float64', square, 0),
  'sum axis 1': reduction('sum', 'float64', square, 1),
  'sum transposed, axis 0': {
    ...reduction('sum', 'float64', square, 0),
    setUp: (_, a) => [a.T],
    numpySetUp: 'a = a.T',
  },
  'sum points, axis 1': reduction('sum', 'float64', points, 1),
  'mean points, axis 0': reduction('mean', 'float64', points, 0),
  'mean RGBA, axis 0': reduction('mean', 'uint8', pixels, 0),
  'mean RGBA, axis 1': reduction('mean', 'uint8', pixels, 1),
  'max float64': reduction('max', 'float64', flat),
  'max RGBA, axis 1': reduction('max', 'uint8', pixels, 1),
  'min points, axis 0': reduction('min', 'float32', points, 0),
  'argmax float64': reduction('argmax', 'float64', flat),
  'argmax axis 0': reduction('argmax', 'float32', square, 0),
  'argmin points, axis 1': reduction('argmin', 'float64', points, 1),
  'var float64': reduction('var', 'float64', flat),
  'std axis 0': reduction('std', 'float64', square, 0),
  'cumsum float64': reduction('cumsum', 'float64', flat),
  'cumsum axis 0': reduction('cumsum', 'float64', square, 0),
  'any, none true': reduction('any', 'bool', flat, undefined, 0, 1),
  'all, early exit': reduction('all', 'bool', flat),
  'nanmean float64': reduction('nanmean', 'float64', flat),
  'nanmax axis 1': reduction('nanmax', 'float64', square, 1),
  'prod float64': reduction('prod', 'float64', flat, undefined, 0.999, 1.001),
  'diff float64': {
    inputs: (n) => [random('float64', n)],
    run: (np, a) => np.diff(a),
    numpy: 'np.diff(a)',
  },
};
