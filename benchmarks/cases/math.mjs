import { random, square } from '../../tests/support/inputs.mjs';

export const modes = ['freed'];

const isHeadline = (row) => /^(exp|log|sin|tanh) float/.test(row.name) && row.size === 1_000_000;
export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 3 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
  {
    title: 'the worst of large exp, log, sin and tanh',
    peer: 'numpy-ts',
    minRatio: 2,
    where: isHeadline,
  },
];

const unary = (name, dtype, low, high) => ({
  [`${name} ${dtype}`]: {
    inputs: (n) => [random(dtype, n, low, high)],
    run: (np, a) => np[name](a),
    numpy: `np.${name}(a)`,
  },
});

const binary = (name, dtype, low, high) => ({
  [`${name} ${dtype}`]: {
    inputs: (n) => [random(dtype, n, low, high), random(dtype, n, low, high)],
    run: (np, a, b) => np[name](a, b),
    numpy: `np.${name}(a, b)`,
  },
});

const makePowerCase = (dtype, exponent) => ({
  [`power ${dtype} to ${exponent}`]: {
    inputs: (n) => [random(dtype, n), exponent],
    run: (np, a, b) => np.power(a, b),
    numpy: 'np.power(a, b)',
  },
});

export default {
  ...unary('exp', 'float64', -10, 10),
  ...unary('exp', 'float32', -10, 10),
  ...unary('log', 'float64', 0.01, 100),
  ...unary('log', 'float32', 0.01, 100),
  ...unary('sin', 'float64', -100, 100),
  ...unary('sin', 'float32', -100, 100),
  ...unary('tanh', 'float64', -5, 5),
  ...unary('tanh', 'float32', -5, 5),
  ...unary('sqrt', 'float64'),
  ...unary('log10', 'float64', 0.01, 100),
  ...unary('log1p', 'int32', 0, 1000),
  ...unary('tan', 'float64', -1.5, 1.5),
  ...unary('arccos', 'float64', -1, 1),
  ...unary('cbrt', 'float64'),
  ...unary('sinc', 'float64', -10, 10),
  ...binary('arctan2', 'float64', -1, 1),
  ...binary('hypot', 'float32', -1, 1),
  ...binary('logaddexp', 'float64', -20, 0),
  ...binary('power', 'float64', 0.1, 5),
  ...makePowerCase('float64', 2),
  ...makePowerCase('float64', 3),
  ...makePowerCase('float32', 2.2),
  'cos of a transposed matrix': {
    inputs: (n) => [random('float64', square(n), -7, 7)],
    setUp: (np, a) => [np.transpose(a)],
    numpySetUp: 'a = a.T',
    run: (np, a) => np.cos(a),
    numpy: 'np.cos(a)',
  },
};
