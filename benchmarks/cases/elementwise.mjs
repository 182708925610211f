import { isNumlane, random, square } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 3 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

const signed = (dtype, n) => random(dtype, n, -100, 100);
const positive = (dtype, n) => random(dtype, n, 1, 100);

/** A call of one function on these inputs, where a number stands for itself. */
function makeCallCase(name, inputs) {
  const count = inputs(1).length;
  const runs = [
    (np, a) => np[name](a),
    (np, a, b) => np[name](a, b),
    (np, a, b, c) => np[name](a, b, c),
  ];
  return { inputs, run: runs[count - 1], numpy: `np.${name}(${[...'abc'.slice(0, count)]})` };
}

const makeCase = (name, dtype, ...numbers) =>
  makeCallCase(name, (n) => [signed(dtype, n), ...numbers]);
const makeBinaryCase = (name, first, second = first) =>
  makeCallCase(name, (n) => [positive(first, n), positive(second, n)]);

export default {
  'add float64': makeBinaryCase('add', 'float64'),
  'multiply float32': makeBinaryCase('multiply', 'float32'),
  'multiply int64': makeBinaryCase('multiply', 'int64'),
  'multiply by a number': makeCase('multiply', 'float64', 2.5),
  'divide int32 by a number': makeCase('divide', 'int32', 255),
  'add a row': makeCallCase('add', (n) => [
    signed('float64', square(n)),
    signed('float64', square(n)[0]),
  ]),
  'divide by a column': makeCallCase('divide', (n) => [
    signed('float32', square(n)),
    positive('float32', [square(n)[0], 1]),
  ]),
  'add a transposed matrix': {
    ...makeCallCase('add', (n) => [signed('float64', square(n)), signed('float64', square(n))]),
    setUp: (_np, a, b) => [a, b.transpose()],
    numpySetUp: 'b = b.T',
  },
  'multiply stepped': {
    ...makeCallCase('multiply', (n) => [signed('float32', 2 * n), signed('float32', n)]),
    setUp: (np, a, b) => [isNumlane(np) ? a.get('::2') : a.slice('::2'), b],
    numpySetUp: 'a = a[::2]',
  },
  'add float32 and float64': makeBinaryCase('add', 'float32', 'float64'),
  'multiply uint8 by float32': makeBinaryCase('multiply', 'uint8', 'float32'),
  'uint8 RGBA times a number': {
    ...makeCallCase('multiply', (n) => [random('uint8', [n / 4, 4], 0, 256), 0.5]),
    // Its own product stays uint8.
    peer(np, a, b) {
      const wide = a.astype('float64');
      const product = np.multiply(wide, b);
      wide.dispose();
      return product;
    },
  },
  'points minus a 3-vector': makeCallCase('subtract', (n) => [
    signed('float64', [Math.ceil(n / 3), 3]),
    signed('float64', 3),
  ]),
  'add into out': {
    inputs: (n) => [signed('float64', n), signed('float64', n), signed('float64', n)],
    inPlace: true,
    run: (np, a, b, c) => np.add(a, b, c),
    peer: null,
    numpy: 'np.add(a, b, c)',
  },
  'divide where a mask holds': {
    inputs: (n) => [
      signed('float64', n),
      positive('float64', n),
      signed('float64', n),
      random('bool', n),
    ],
    inPlace: true,
    run: (np, a, b, c, d) => np.divide(a, b, { out: c, where: d }),
    peer: null,
    numpy: 'np.divide(a, b, out=c, where=d)',
  },
  'abs float64': makeCase('abs', 'float64'),
  'sign float32': makeCase('sign', 'float32'),
  'maximum float64': makeBinaryCase('maximum', 'float64'),
  'maximum with zero': makeCase('maximum', 'float32', 0),
  'clip float64': makeCase('clip', 'float64', -10, 10),
  'greater than a number, uint8': makeCallCase('greater', (n) => [random('uint8', n, 0, 256), 128]),
  'less float64': makeBinaryCase('less', 'float64'),
  'logical_and of masks': makeCallCase('logical_and', (n) => [
    random('bool', n),
    random('bool', n),
  ]),
  'isnan float64': makeCase('isnan', 'float64'),
  'floor float64': makeCase('floor', 'float64'),
  'round to 2 places': makeCase('round', 'float64', 2),
  'floor_divide int32 by a number': makeCase('floor_divide', 'int32', 7),
  'remainder int64 by a number': makeCase('remainder', 'int64', 7),
  'remainder int32': makeBinaryCase('remainder', 'int32'),
  'remainder float64 by a number': makeCase('remainder', 'float64', 6.25),
  'bitwise_and uint32': makeBinaryCase('bitwise_and', 'uint32'),
  'right_shift by a number': makeCase('right_shift', 'int32', 3),
  'gcd int32': makeBinaryCase('gcd', 'int32'),
  'nan_to_num float32': makeCase('nan_to_num', 'float32'),
  'isclose float64': makeBinaryCase('isclose', 'float64'),
  'allclose float64': {
    ...makeBinaryCase('allclose', 'float64'),
    setUp: (_np, a) => [a, a.copy()],
    numpySetUp: 'b = a.copy()',
  },
};
