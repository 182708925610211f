import * as np from 'numlane';
import {
  array,
  DTYPES,
  FLOATS,
  floats,
  layouts,
  product,
  sweep,
  vector,
} from '../harness/operands.mjs';

const small = (dtype, shape) => array(dtype, shape, 'small');
const INCREASING = [0, 0.5, 2, 2.25, 5];

function* convolutionCases() {
  for (const [a, v] of product(DTYPES, DTYPES)) yield [small(a, [9]), small(v, [4]), 'same'];
  for (const [dtype, n, m, mode] of product(
    ['float32', 'float64', 'int64', 'complex64'],
    [0, 1, 2, 7, 70, 2100],
    [1, 2, 5, 6, 11, 70],
    ['full', 'same', 'valid'],
  )) {
    yield [small(dtype, [n]), small(dtype, [m]), mode];
  }
  yield* product(layouts('int16', [20]), layouts('int16', [3]));
  yield [vector('float64', [1, 2, 3, 4]), vector('float64', [Infinity, 1]), 'full'];
  yield* product(
    [small('int8', [2, 2]), small('int8', []), small('int8', [3])],
    [small('int8', [2])],
    ['full', 'x'],
  );
}

const window = { cases: () => product([-1, 0, 1, 2, 3, 12, 513, 4.25]), ulps: 2, scale: 1 };

export default {
  convolve: { cases: convolutionCases, signedZeros: false },
  correlate: { cases: convolutionCases, signedZeros: false },
  bartlett: window,
  blackman: window,
  hamming: window,
  hanning: window,
  kaiser: { cases: () => product([0, 1, 2, 12, 101], [0, 5, 14]), ulps: 64 },

  gradient: {
    needsValues: true,
    *cases() {
      yield* sweep({ values: 'finite', dtypes: DTYPES.slice(0, -2), lengths: [0, 1, 2, 3, 70] });
      for (const [dtype, edge_order] of product(['int16', 'float32', 'float64'], [1, 2, 3])) {
        const f = array(dtype, [5, 3], 'finite');
        for (const spacings of [
          [],
          [0.3],
          [2, 0.1],
          [INCREASING, 2],
          [vector('int8', [1, 3, 5, 7, 9]), vector('float32', [1, 2, 4])],
          [1, 2, 3],
          [INCREASING, INCREASING],
        ]) {
          yield [f, ...spacings, { edge_order }];
        }
        yield* product(
          [f],
          [INCREASING],
          [0, -2, [0], 1, 2].map((axis) => ({ axis, edge_order })),
        );
      }
      yield [small('complex128', [6]), 2];
    },
  },
  trapezoid: {
    signedZeros: false,
    *cases() {
      yield* sweep({ values: 'small', lengths: [0, 1, 2, 70] });
      yield* product(
        [small('float32', [5, 3]), small('int16', [5, 5])],
        [null, INCREASING, small('int8', [5, 3])],
        [floats(2), 0.25],
        [0, -1, 2],
      );
    },
  },
  interp: {
    ulps: 2,
    scale: 1,
    *cases() {
      const queries = [
        array('float64', [300], { low: -1, high: 6 }),
        array('float32', [4, 3]).transpose(),
        vector('float64', INCREASING),
        small('int8', []),
        array('float64', [0]),
      ];
      const values = [
        small('int16', [5]),
        vector('float64', [1, Infinity, Infinity, 2, NaN]),
        small('complex64', [5]),
        small('int8', [4]),
      ];
      yield* product(queries, [INCREASING, [0, 1, 2, 3, 4], [0, 1, 1, 1, 4]], values);
      for (const xp of [
        [NaN, 1, 2],
        [0, 1, NaN],
        [NaN, NaN, NaN],
      ])
        yield [[-1, 0, 0.5, 1, 1.5, 2, 3], xp, [1, 10, 30]];
      yield* product(
        queries,
        [INCREASING],
        values.slice(0, 1),
        [null, -7],
        [NaN, new np.Complex(1, 1)],
      );
      yield* product(queries.slice(0, 1), [INCREASING], values.slice(0, 1), [
        { period: 2.4 },
        { period: -7 },
        { period: 0 },
      ]);
      yield* product(queries, [[2], []], [[3], []]);
    },
  },
  unwrap: {
    ulps: 2,
    scale: 8,
    signedZeros: false,
    *cases() {
      yield* sweep({
        values: { low: -9, high: 9 },
        dtypes: [...FLOATS.slice(1), 'int16', 'uint8'],
        lengths: [0, 1, 2, 70],
      });
      yield* product(
        [array('int32', [9, 4], { low: -9, high: 9 }), small('float64', [9, 4])],
        [null, 5],
        [0, 1, 2],
        [{ period: 4 }, { period: 5 }, { period: 2.5 }],
      );
      yield* product([vector('float64', [0, 7, NaN, 1]), small('complex64', [3])]);
    },
  },

  cov: {
    ulps: 16,
    scale: 8,
    signedZeros: false,
    needsValues: true,
    *cases() {
      for (const [dtype, shape, rowvar] of product(
        ['int8', 'float32', 'complex128'],
        [[7], [3, 40], [1, 5], [0, 3], [2, 1], [2, 2, 2]],
        [true, false],
      )) {
        yield [small(dtype, shape), null, rowvar];
        yield [small(dtype, shape), small('int16', shape), rowvar];
      }
      const weights = [null, [1, 2, 1, 3], [1, 0.5, 2, 1], [1, -1, 1, 1], [1, 1]];
      yield* product(
        [small('float64', [2, 4])],
        [null],
        [true],
        [false, true],
        [null, 2, 0.5],
        weights,
        weights,
      );
      yield [small('int8', [2, 4]), { dtype: 'float32' }];
    },
  },
  corrcoef: {
    ulps: 16,
    scale: 1,
    signedZeros: false,
    *cases() {
      for (const [dtype, shape, rowvar] of product(
        ['int8', 'float32', 'complex128'],
        [[7], [5, 40]],
        [true, false],
      )) {
        const make = () => array(dtype, shape, { low: -100, high: 100 });
        yield* product([make()], [null, make()], [rowvar]);
      }
      yield [array('float64', [2, 3], [1, 1, 1, 1, 2, 4]), { dtype: 'float32' }];
    },
  },

  *ediff1d() {
    yield* sweep();
    for (const [dtype, other] of product(DTYPES, DTYPES)) {
      yield [array(dtype, [5]), array(other, [2, 2]).transpose()];
      yield [
        array(dtype, [0]),
        { to_begin: array(other, []), to_end: array(dtype, [3]).get('::-1') },
      ];
    }
    for (const dtype of [...FLOATS, 'int8']) yield [array(dtype, [4]), [[5], [6]], -7];
  },
};
