import * as np from 'numlane';
import { array, floats, product, sweep, vector } from '../harness/operands.mjs';

const small = (dtype, shape) => array(dtype, shape, 'small');
const polynomials = () => [
  ...['int16', 'float32', 'float64', 'complex128'].flatMap((dtype) => [
    small(dtype, [1]),
    small(dtype, [5]),
  ]),
  vector('int8', [0, 0, 2, 1]),
];
const pairs = () => product(polynomials(), polynomials());
const makeApproximateEntry = (cases, options) => ({
  cases,
  ulps: 64,
  scale: 1,
  signedZeros: false,
  needsValues: true,
  ...options,
});

export default {
  polyadd: pairs,
  polysub: pairs,
  polymul: { cases: pairs, signedZeros: false, needsValues: true },
  polydiv: makeApproximateEntry(() =>
    product(polynomials(), [floats([2]), vector('float32', [2, -1]), floats([4, 0, 1, 1, 1, 3])]),
  ),
  polyder: () => product(polynomials(), [0, 1, 2, 9, -1]),
  polyint: makeApproximateEntry(
    () => product(polynomials(), [0, 1, 3, -1], [null, 0.5, floats([1, 2]), floats([1, 2, 3])]),
    { ulps: 2 },
  ),
  *polyval() {
    for (const [x] of sweep({ dtypes: ['int16', 'float32', 'float64'] }))
      yield [array('float32', [4], 'finite'), x];
    yield* product(
      [...polynomials(), small('int8', [0]), small('int8', [2, 3])],
      [small('int8', [3]), small('complex64', [3])],
    );
    yield [floats([3, 0, 1]), 0.5];
  },
  poly: makeApproximateEntry(() =>
    product([
      ...polynomials(),
      [],
      [new np.Complex(1, 2), new np.Complex(1, -2)],
      array('float64', [2, 2], [2, 1, -1, 3]),
      small('int8', [2, 3]),
    ]),
  ),
  roots: makeApproximateEntry(
    () =>
      product([
        [1, -6, 11, -6],
        [0, 1, 0, 4, 0, 0],
        [5],
        [0, 0],
        [3, 0],
        [],
        vector('float32', [2, -3, 1]),
        [new np.Complex(1, 1), 2, 3],
        [1, -1e6 - 1e-6, 1],
        [[1]],
      ]),
    {
      scale: 0,
      oracle: 'lambda p: np.sort(np.roots(p))',
      call: (p) => np.sort(np.roots(p)),
    },
  ),
  polyfit: makeApproximateEntry(
    function* () {
      const unit = (dtype, shape) => array(dtype, shape, { low: -1, high: 1 });
      const options = [
        {},
        { full: true },
        { cov: true },
        { cov: 'unscaled' },
        { w: array('float64', [30], { low: 1, high: 2 }) },
        { rcond: 0.9 },
      ];
      yield* product(
        [unit('float64', [30])],
        [unit('float64', [30]), unit('float32', [30, 2]), unit('float64', [29])],
        [0, 3, -1],
        options,
      );
      yield [small('int8', [30]), small('int8', [30]), 1];
    },
    { strides: false },
  ),
};
