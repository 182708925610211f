// Results that are unique. tests/js/hard-matrices.test.mjs checks the vectors that are not,
// and ill-conditioned matrices.
import * as np from 'numlane';
import { array, floats, layouts, product } from '../harness/operands.mjs';

const DTYPES = ['float32', 'float64', 'complex64', 'complex128'];
const UNIT = { low: -1, high: 1 };
const random = (dtype, shape) => array(dtype, shape, UNIT);

/** A stack of matrices with a dominant diagonal, so that rounding errors are not amplified. */
function makeDiagonallyDominant(dtype, shape) {
  const n = shape.at(-1);
  const items = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => {
    const [re, im] = [
      Math.sin(i * i + 1) + (Math.floor(i / n) % n === i % n ? n + 1 : 0),
      Math.cos(3 * i),
    ];
    return dtype.startsWith('complex')
      ? new np.Complex(re, im)
      : dtype.startsWith('int')
        ? Math.round(re)
        : re;
  });
  return array(dtype, shape, items);
}

/** In each slice through two axes, every row of the shorter axis has its own heavy columns. */
function wellConditioned(dtype, shape) {
  const items = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => {
    const indexSum = shape.reduce(
      (sum, length, axis) =>
        sum + (Math.floor(i / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % length),
      0,
    );
    const re = Math.sin(i * i + 1) + (indexSum % shape.at(-2) === 0 ? 9 : 0);
    if (dtype.startsWith('complex')) return new np.Complex(re, Math.cos(3 * i));
    return dtype.startsWith('int') ? Math.round(re) : re;
  });
  return array(dtype, shape, items);
}

const matrix = (n, ...items) => array('float64', [n, items.length / n], items);
const EDGE_CASES = [
  array('float16', [2, 2], UNIT),
  random('float64', [3]),
  random('float64', [0, 0]),
  random('float64', [0, 2, 2]),
  matrix(2, 1, 2, 2, 4),
  matrix(2, 0, 0, 0, 0),
];

function* squares() {
  for (const [dtype, shape] of product(
    [...DTYPES, 'int16'],
    [
      [1, 1],
      [2, 2],
      [3, 3],
      [4, 4],
      [5, 5],
      [40, 40],
      [3, 2, 3, 3],
      [2, 7, 7],
    ],
  ))
    yield [makeDiagonallyDominant(dtype, shape)];
  yield [makeDiagonallyDominant('float64', [6, 6]).transpose()];
  yield [makeDiagonallyDominant('float64', [6, 6]).get('::-2, ::-2')];
  yield* product([...EDGE_CASES, random('float64', [2, 3])]);
}

function* rectangles() {
  for (const [dtype, shape] of product(DTYPES, [
    [1, 1],
    [1, 4],
    [7, 3],
    [3, 7],
    [45, 20],
    [2, 6, 3],
    [0, 3],
    [3, 0],
  ]))
    yield [random(dtype, shape)];
  yield* product(layouts('float64', [8, 3], UNIT).slice(0, -1));
  yield* product(EDGE_CASES.slice(0, 4));
}

const appendArguments = (cases, ...tails) =>
  function* () {
    for (const args of cases()) for (const tail of tails) yield [...args, ...tail];
  };
/** The cases have at most 60 rows or columns, and are well conditioned. */
const MAX_ULPS = 64;
const makeApproximateEntry = (cases, options) => ({
  cases,
  ulps: MAX_ULPS,
  scale: 1,
  signedZeros: false,
  needsValues: true,
  ...options,
});
const ORDERS = [null, 'fro', 'nuc', 0, 1, -1, 2, -2, 3, 0.5, Infinity, -Infinity];
const NOT_FINITE = [matrix(2, NaN, 1, 2, 3), matrix(2, Infinity, 1, 2, 3)];
const sortedEigenvalues = (values) => np.sort(np.add(np.real(values), np.abs(np.imag(values))));

export default {
  'linalg.inv': makeApproximateEntry(function* () {
    yield* squares();
    yield* product([matrix(2, 1e-20, 0, 0, 1e-20), matrix(2, 1, 1, 2, NaN)]);
  }),
  'linalg.solve': makeApproximateEntry(function* () {
    for (const [a] of squares()) {
      const n = a.steps.length > 0 ? 3 : a.base.shape.at(-1);
      yield* product(
        [a],
        [
          random('float32', [n]),
          random('float64', [n, 2]),
          random('complex64', [2, 1, 1, n, 5]),
          random('float64', [n + 1]),
        ],
      );
    }
  }),
  'linalg.det': makeApproximateEntry(squares),
  'linalg.slogdet': makeApproximateEntry(squares),
  'linalg.cholesky': makeApproximateEntry(appendArguments(squares, [], [{ upper: true }])),
  'linalg.eigvalsh': makeApproximateEntry(appendArguments(squares, [], ['U'], ['x'])),
  'linalg.eigh': makeApproximateEntry(appendArguments(squares, ['L'], ['U']), {
    oracle: 'lambda *args: np.linalg.eigh(*args).eigenvalues',
    call: (...args) => np.linalg.eigh(...args).eigenvalues,
  }),
  'linalg.eigvals': makeApproximateEntry(
    function* () {
      yield* squares();
      yield* product([
        matrix(2, 0, -1, 1, 0),
        matrix(2, NaN, 0, 0, 1),
        matrix(3, 1, 1e12, 0, 1e-12, 2, 1e12, 0, 1e-12, 3),
      ]);
    },
    {
      oracle: 'lambda a: np.sort((w := np.linalg.eigvals(a)).real + abs(w.imag))',
      call: (a) => sortedEigenvalues(np.linalg.eigvals(a)),
    },
  ),
  'linalg.eig': makeApproximateEntry(squares, { values: false }),
  'linalg.qr': makeApproximateEntry(
    function* () {
      yield* appendArguments(rectangles, [], ['complete'], ['r'], ['raw'], ['x'])();
      yield [matrix(2, 3e200, 1e200, 4e200, 2e200)];
    },
    { strides: false },
  ),
  'linalg.svdvals': makeApproximateEntry(function* () {
    yield* rectangles();
    yield* product(NOT_FINITE);
  }),
  'linalg.svd': makeApproximateEntry(appendArguments(rectangles, [], [false]), { values: false }),
  'linalg.svd without vectors': makeApproximateEntry(
    appendArguments(squares, [true, false], [{ compute_uv: false, hermitian: true }]),
    { strides: false },
  ),
  'linalg.pinv': makeApproximateEntry(function* () {
    yield* appendArguments(
      rectangles,
      [],
      [0.5],
      [{ rtol: null }],
      [{ rtol: 0.5 }],
      [0.1, { rtol: 0.1 }],
    )();
    yield* product(NOT_FINITE);
    yield* product(
      [matrix(2, 1, 2, 2, 4), makeDiagonallyDominant('complex128', [3, 3])],
      [null],
      [true, false],
    );
  }),
  'linalg.matrix_rank': makeApproximateEntry(function* () {
    yield* appendArguments(rectangles, [], [1], [{ rtol: 0.5 }], [1, { rtol: 1 }])();
    yield* product(NOT_FINITE);
    yield* product(
      [matrix(3, 1, 2, 3, 4, 5, 6, 7, 8, 9), matrix(2, 1e-30, 0, 0, 1e-30)],
      [null],
      [true, false],
    );
  }),
  'linalg.lstsq': makeApproximateEntry(
    function* () {
      for (const [dtype, [m, n]] of product(DTYPES, [
        [9, 3],
        [3, 9],
        [60, 20],
        [0, 2],
        [2, 0],
      ])) {
        yield* product(
          [random(dtype, [m, n])],
          [random(dtype, [m]), random('float32', [m, 2]), random(dtype, [m + 1])],
          [null, 0.5, -1],
        );
      }
      yield [matrix(3, 1, 2, 2, 4, 3, 6), floats([1, 2, 4])];
    },
    { strides: false },
  ),
  'linalg.cond': makeApproximateEntry(function* () {
    yield* product(
      [
        ...DTYPES.map((dtype) => makeDiagonallyDominant(dtype, [2, 4, 4])),
        matrix(2, 0, 0, 0, 0),
        ...NOT_FINITE,
        random('float64', [5, 2]),
        random('float64', [0, 0]),
      ],
      ORDERS,
    );
  }),
  'linalg.norm': makeApproximateEntry(
    function* () {
      for (const [dtype, ord] of product([...DTYPES, 'int8'], ORDERS)) {
        // The smallest singular value has a relative error of eps times the condition number.
        const makeInput = (shape) =>
          ord === -2 && shape.length > 1
            ? wellConditioned(dtype, shape)
            : array(dtype, shape, { low: 1, high: 9 });
        yield* product([[], [0], [40], [4, 20], [2, 3, 4]].map(makeInput), [ord]);
        yield* product(
          [makeInput([2, 3, 20])],
          [ord],
          [0, -1, [2, 0], [0, 1], [1, 1], 3],
          [false, true],
        );
      }
    },
    { ulps: 32, scale: 0, strides: false },
  ),
  'linalg.vector_norm': makeApproximateEntry(
    function* () {
      for (const [ord, axis, keepdims] of product(
        [0, 1, 2, 3, Infinity],
        [null, 1, [0, 2]],
        [false, true],
      ))
        yield [random('complex128', [2, 3, 4]), { ord, axis, keepdims }];
    },
    { strides: false },
  ),
  'linalg.matrix_norm': makeApproximateEntry(function* () {
    for (const [ord, keepdims] of product(ORDERS, [false, true]))
      yield [random('float32', [2, 3, 4]), { ord, keepdims }];
  }),
  'linalg.matrix_power': makeApproximateEntry(appendArguments(squares, [-1], [-3])),
  'linalg.tensorinv': {
    ...makeApproximateEntry(() => product([makeDiagonallyDominant('float64', [6, 6])], [1, 2, 0])),
    oracle: 'lambda a, ind: np.linalg.tensorinv(a.reshape(2, 3, 6), ind)',
    call: (a, ind) => np.linalg.tensorinv(a.reshape(2, 3, 6), ind),
  },
  'linalg.tensorsolve': {
    ...makeApproximateEntry(() =>
      product(
        [makeDiagonallyDominant('float64', [6, 6])],
        [random('float64', [6]), random('float64', [6, 3])],
        [null, [1], [7]],
      ),
    ),
    oracle: 'lambda a, b, axes: np.linalg.tensorsolve(a.reshape(6, 3, 2), b, axes)',
    call: (a, b, axes) => np.linalg.tensorsolve(a.reshape(6, 3, 2), b, axes),
  },
};
