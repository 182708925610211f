// One implementation serves every ufunc, so each gets a few cases, and a handful get many.
import * as np from 'numlane';
import {
  array,
  DTYPES,
  floats,
  layouts,
  lists,
  product,
  python,
  vector,
  withValues,
} from '../harness/operands.mjs';

const DEEP = ['add', 'subtract', 'maximum', 'fmin', 'bitwise_and', 'logical_xor', 'negative'];
/** Those whose elements are rounded exactly as NumPy's are. */
const EXACT = /^(add|subtract|multiply|divide|f?m(ax|in)(imum)?|bitwise_.*|logical_.*|negative)$/;

const makeOperand = (dtype, shape) => array(dtype, shape, { low: 1, high: 3 });
const indices = (...items) => withValues(vector('int64', items));

const FEW = {
  *reduce(dtype) {
    yield [makeOperand(dtype, [3, 4]), 0, null, null, true];
    yield [makeOperand(dtype, [3, 2]), [0, 1]];
    yield [makeOperand(dtype, [0])];
    // No two in a row, because NumPy's vector code for arctan2 misreads consecutive ones.
    yield [makeOperand(dtype, [3]), { initial: 1, where: vector('bool', [1, 0, 1]) }];
  },
  accumulate: (dtype) => [[makeOperand(dtype, [3, 2]), 0, null, null]],
  // Slices of two, because NumPy's vector code for power misreads longer ones.
  reduceat: (dtype) => [[makeOperand(dtype, [5]), indices(0, 2, 1, 3), 0, null, null]],
  *outer(dtype, _isBinary, ufunc) {
    yield [makeOperand(dtype, [3]), makeOperand(dtype, [2, 2])];
    yield [
      makeOperand(dtype, [3]),
      makeOperand(dtype, [2]),
      {
        out: ufunc === 'divmod' ? [null, null] : null,
        where: true,
        casting: 'safe',
        order: 'F',
        dtype: null,
      },
    ];
  },
  at: (dtype, isBinary) => [
    [makeOperand(dtype, [4]), indices(0, 2, 0), ...(isBinary ? [makeOperand(dtype, [3])] : [])],
  ],
};

function* alongAxes(...before) {
  for (const [dtype, shape, axis] of product(
    DTYPES,
    [
      [40, 5],
      [5, 40],
    ],
    [0, 1],
  ))
    yield [array(dtype, shape, 'nans'), ...before, axis];
  yield* product(layouts('int32', [5, 6, 7]), ...before.map((item) => [item]), [0, 1, -1]);
  yield* product([array('int16', [700]), array('int16', [])], ...before.map((item) => [item]), [
    0,
    null,
    [0],
    1,
  ]);
  yield [makeOperand('uint8', [5, 2]), ...before, null];
  for (const dtype of ['bool', 'int8', 'float32'])
    yield [makeOperand('int16', [6]), ...before, { dtype }];
}

const MANY = {
  *reduce() {
    yield* alongAxes();
    for (const dtype of ['int8', 'float64'])
      yield [makeOperand('int16', [4, 3]), { out: array(dtype, [3]) }];
    yield* product([array('int32', [4, 5, 6])], [[0, 2], []], [{}, { initial: null }]);
  },
  *accumulate() {
    yield* alongAxes();
    yield [makeOperand('int16', [4, 3]), { out: array('int64', [3, 4]).transpose() }];
    yield [makeOperand('int16', [0, 3])];
  },
  *reduceat() {
    yield* alongAxes(indices(0, 4, 1, 1));
    for (const bad of [
      indices(5),
      indices(-1),
      indices(),
      withValues(vector('float64', [0.5])),
      0,
      lists([0, 2]),
    ])
      yield [makeOperand('int16', [5]), bad];
    yield [makeOperand('int16', [1, 3]), indices(0, 0)];
    yield [makeOperand('int16', [5]), indices(0, 2), { out: array('int64', [2]) }];
  },
  *outer() {
    yield* product(layouts('int16', [3, 4]), [array('uint8', [5]), array('int8', [0]), 2n, 0.5]);
    yield [array('int64', [3]), 2];
    yield [
      makeOperand('int8', [3]),
      makeOperand('int8', [2]),
      { out: array('float64', [3, 2]), where: array('bool', [2]) },
    ];
    yield [array('int8', Array(17).fill(1)), array('int8', [2])];
  },
  *at(isBinary) {
    const makeAtArguments = (a, index, b) => (isBinary ? [a, index, b] : [a, index]);
    for (const dtype of DTYPES) {
      for (const b of [makeOperand(dtype, [4]), 2, floats(1.5)])
        yield makeAtArguments(makeOperand(dtype, [5]), indices(0, -1, 0, 4), b);
    }
    for (const a of layouts('int32', [4, 5]).slice(0, -1)) {
      yield makeAtArguments(a, indices(3, 1, 3), array('int32', [5]));
      yield makeAtArguments(a, [indices(0, 0, 2), indices(1, 1, 4)], array('int8', [3]));
      yield makeAtArguments(a, [python(':', 'slice(None)'), indices(1, 1)], array('int32', [4, 2]));
      yield makeAtArguments(a, withValues(array('bool', [4, 5])), 300);
    }
    for (const index of [
      1,
      lists([1, 1]),
      [lists([0, 0]), lists([1, 1])],
      indices(),
      indices(0, 3),
      python('1:', 'slice(1, None)'),
    ])
      yield makeAtArguments(makeOperand('int64', [3, 2]), index, 2);
    const shared = array('int32', [6]);
    yield makeAtArguments(shared, indices(1, 2, 3), shared.get(':3'));
    if (isBinary)
      yield* [
        [shared, indices(0, 1), array('int32', [3])],
        [shared, indices(0)],
      ];
  },
};

function buildEntry({ name, dtypes, parameters }) {
  const [ufunc, method] = name.split('.');
  const isBinary = parameters.length > 2;
  const defaultDType = dtypes.includes('float64') ? ['float64', 'int8'] : ['uint8'];
  // These reduce only bools, because their result must have the dtype of their input.
  if (/equal|less|greater/.test(ufunc)) defaultDType.push('bool');
  function* cases() {
    for (const dtype of defaultDType) yield* FEW[method](dtype, isBinary, ufunc);
    if (DEEP.includes(ufunc)) yield* MANY[method](isBinary);
  }
  return {
    cases,
    // Each of up to three steps may be off by 1 or 2 ULP, and is the input of the next.
    ulps: EXACT.test(ufunc) ? 0 : 16,
    needsValues: method === 'at',
    alwaysThrows: /^ldexp\.(accumulate|reduceat)/.test(name),
  };
}

export default Object.fromEntries(
  np
    .ops()
    .filter(({ name }) => /(?<!linalg)\.(reduce|accumulate|reduceat|outer|at)$/.test(name))
    .map((op) => [op.name, buildEntry(op)]),
);
