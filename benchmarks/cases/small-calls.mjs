import { random } from '../../tests/support/inputs.mjs';

const isNamed = (pattern) => (row) => pattern.test(row.name);
export const targets = [
  { title: 'the worst element access', peer: 'NumPy', minRatio: 2, where: isNamed(/element/) },
  { title: 'the worst slice', peer: 'NumPy', minRatio: 1, where: isNamed(/^get/) },
  { title: 'the worst ufunc', peer: 'NumPy', minRatio: 1, where: isNamed(/^(add|multiply|sqrt)/) },
];

const createCase = (shapes, run, numpy, more) => ({
  modes: ['unfreed'],
  sizes: [16],
  inputs: () => shapes.map((shape) => random('float64', shape)),
  run,
  peer: null,
  numpy,
  ...more,
});

const [VECTOR, ROW, MATRIX] = [[16], [4], [4, 4]];
/** A statement has no value to compare. */
const writing = (statement) => ({ numpyStatement: statement, checksValues: null });

export default {
  'get an element': createCase([MATRIX], (_, a) => a.get(2, 3), 'a[2, 3]'),
  'set an element': createCase(
    [MATRIX],
    (_, a) => a.set(2, 3, 0.5),
    'None',
    writing('a[2, 3] = 0.5'),
  ),
  'get a row': createCase([MATRIX], (_, a) => a.get(2), 'a[2]'),
  'get a 2-d slice': createCase([MATRIX], (_, a) => a.get('1:-1, ::2'), 'a[1:-1, ::2]'),
  'set a row': createCase([MATRIX, ROW], (_, a, b) => a.set(2, b), 'None', writing('a[2] = b')),
  add: createCase([VECTOR, VECTOR], (np, a, b) => np.add(a, b), 'np.add(a, b)'),
  'add a row to a matrix': createCase([MATRIX, ROW], (_, a, b) => a.add(b), 'a + b'),
  'add two columns': createCase(
    [[16, 4]],
    (_, a) => a.get(':, 0').add(a.get(':, 1')),
    'a[:, 0] + a[:, 1]',
  ),
  'multiply by a number': createCase([VECTOR], (_, a) => a.multiply(2.5), 'a * 2.5'),
  sqrt: createCase([VECTOR], (np, a) => np.sqrt(a), 'np.sqrt(a)'),
  sum: createCase([VECTOR], (_, a) => a.sum(), 'a.sum()'),
  dot: createCase([VECTOR, VECTOR], (np, a, b) => np.dot(a, b), 'np.dot(a, b)'),
  matmul: createCase([MATRIX, MATRIX], (_, a, b) => a.matmul(b), 'a @ b'),
  zeros: createCase([], (np) => np.zeros(4), 'np.zeros(4)'),
  'array of a list': createCase([], (np) => np.array([0.5, 1, 2]), 'np.array([0.5, 1.0, 2.0])'),
};
