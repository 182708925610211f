import * as np from 'numlane';
import {
  array,
  DTYPES,
  FLOATS,
  floats,
  INTEGERS,
  layouts,
  product,
  REALS,
  sweep,
  vector,
  WIDTHS,
  withValues,
} from '../harness/operands.mjs';

/** Around the change from one algorithm to the next. */
const LENGTHS = [0, 1, 2, 3, 8, 9, 17, 32, 33, 100, 255, 256, 511, 512, 3000];
const AXES = [0, 1, -1, null, 3];
const KEYED = ['int16', 'uint32', 'int64', 'float32', 'float64'];
const sorted = (dtype, n, seed = 7) =>
  vector(
    dtype,
    Array.from({ length: n }, (_, i) => (i * i * seed) % 23).sort((a, b) => a - b),
  );

/** Inputs that defeat simple pivots, and keys that agree in all but their last bits. */
function* patterns() {
  const shapes = [
    (i) => i,
    (i, n) => n - i,
    () => 5,
    (i, n) => Math.min(i, n - i),
    (i) => i % 2,
    (i) => (i % 7) * 1e8 + ((i * 7919) % 13),
  ];
  for (const [dtype, n, shape] of product(['int32', 'float64'], [200, 2000], shapes))
    yield [
      vector(
        dtype,
        Array.from({ length: n }, (_, i) => shape(i, n)),
      ),
    ];
  for (const n of [200, 2000]) {
    const close = (i) => (i % 97 === 0 ? -1e300 : 1 + ((i * 7919) % 1009) * 2 ** -52);
    yield [
      vector(
        'float64',
        Array.from({ length: n }, (_, i) => close(i)),
      ),
    ];
  }
}

function* sortable() {
  yield* sweep({ lengths: LENGTHS });
  yield* sweep({ values: 'small', lengths: [7, 100, 3000], shapes: [[3, 300]] });
  yield* product(KEYED.map((dtype) => array(dtype, [70_000], 'nans')));
  yield* patterns();
}

const cubes = (dtypes = WIDTHS, values) =>
  dtypes.flatMap((dtype) => layouts(dtype, [4, 11, 3], values));

function* sortOptions() {
  const a = array('float64', [9], 'finite');
  yield* product([a], [-1], ['quicksort', 'mergesort', 'heapsort', 'stable', 'bubble', null]);
  yield [a, { order: 'x' }];
  yield [a, { kind: 'stable', stable: true }];
  yield [a, { kind: 'stable', descending: true }];
}

function* stableCases() {
  for (const descending of [false, true]) {
    for (const [a] of sweep({ lengths: [5, 20, 300, 3000], shapes: [] }))
      yield [a, { stable: true, descending }];
    for (const [a, axis] of product(cubes(), AXES)) yield [a, axis, { stable: true, descending }];
  }
}

const KTHS = [0, 5, -1, 10, 11, -12, [7, 2], [3, 3, 4, -11], 1.5, true, [[1]]];

function* partitionCases() {
  for (const [a] of sortable()) {
    const n = a.base.shape.length === 1 && a.steps.length === 0 ? a.base.shape[0] : 3;
    yield [a, n >> 1];
    if (n > 30 && n < 5000) yield [a, [0, n >> 2, (n >> 2) + 1, n - 2, -1]];
  }
  yield* product(layouts('float32', [4, 11, 3]), KTHS, [1]);
  yield* product(cubes(), [2], AXES);
  yield [array('int32', [500]), Array.from({ length: 40 }, (_, i) => (i * 37) % 500)];
  yield [array('int8', [5]), 1, -1, 'median'];
  yield [array('int8', [5]), 1, -1, 'introselect', 'x'];
}

/** A partition is not unique. Sorting between its kth elements must give the sorted array. */
function sortBetweenKths(partitioned, kth, axis = -1) {
  if (axis === null || partitioned.size === 0) axis = -1;
  const axisSlices = np.moveaxis(partitioned, axis, -1);
  const length = axisSlices.shape.at(-1);
  const splitPoints = [kth]
    .flat()
    .map((k) => (k < 0 ? k + length : k))
    .flatMap((k) => [k, k + 1]);
  const pieces = np.split(
    axisSlices,
    splitPoints.sort((a, b) => a - b),
    -1,
  );
  const joined = np.concatenate(
    pieces.map((piece) => np.sort(piece)),
    -1,
  );
  return np.moveaxis(joined, -1, axis);
}

const partitioning = {
  cases: partitionCases,
  oracle: `lambda a, kth, axis=-1, *rest: np.sort(np.partition(a, kth, axis, *rest), -1 if axis is None else axis)`,
  strides: false,
  signedZeros: false,
};

function* pairs() {
  const dtypes = [
    ...DTYPES.map((dtype) => [dtype, dtype]),
    ['int8', 'uint8'],
    ['int32', 'float32'],
  ];
  for (const [[first, second], values] of product(dtypes, ['small', 'nans'])) {
    if (first.startsWith('complex') && values === 'nans') continue;
    for (const [m, n] of [
      [0, 0],
      [0, 3],
      [5, 0],
      [1, 1],
      [6, 9],
      [700, 90],
    ])
      yield [array(first, [m], values), array(second, [n], values)];
  }
  yield* product(layouts('int16', [4, 5], 'small'), [array('int64', [2, 2], 'small')]);
  yield [array('int8', [], 'small'), array('int8', [], 'small')];
}

const DISTINCT = [vector('int32', [9, 2, 7, 4]), vector('float64', [4, 8, 9, NaN])];
const setOperation = (...extras) => ({
  needsValues: true,
  signedZeros: false,
  *cases() {
    yield* pairs();
    for (const extra of extras) {
      if (extra[0]) yield [...DISTINCT, ...extra];
      else for (const pair of pairs()) yield [...pair, ...extra];
    }
  },
});

function* repeating() {
  yield* sweep({ values: 'small', lengths: [0, 1, 2, 9, 100, 1500], shapes: [[], [5, 7]] });
  yield* sweep({ dtypes: REALS, lengths: [40, 1500], shapes: [] });
}
const uniqueness = { needsValues: true, signedZeros: false, cases: repeating };

export default {
  sort: {
    signedZeros: false,
    *cases() {
      yield* sortable();
      yield* product(cubes(), AXES);
      yield* sortOptions();
    },
  },
  'sort stable': stableCases,
  'NDArray.sort': {
    *cases() {
      for (const [a, axis] of product(cubes(), [0, 1, -1])) yield [a, axis, { stable: true }];
      yield* product([array('int8', [3])], [null, 3]);
      for (const dtype of DTYPES) yield [array(dtype, [600]), { stable: true, descending: true }];
      yield* sortOptions();
    },
  },
  // Our argsort is always stable, which is one of the orders that NumPy allows.
  argsort: { cases: sortable, oracle: 'lambda a: np.argsort(a, stable=True)' },
  'argsort stable': stableCases,
  'argsort options': sortOptions,
  'NDArray.argsort': sortOptions,
  partition: {
    ...partitioning,
    call: (a, kth, axis, ...rest) =>
      sortBetweenKths(np.partition(a, kth, axis, ...rest), kth, axis),
  },
  'NDArray.partition': {
    ...partitioning,
    call(a, kth, axis, ...rest) {
      const copy = axis === null ? a.flatten() : a.copy('K');
      copy.partition(kth, axis ?? -1, ...rest);
      return sortBetweenKths(copy, kth, axis);
    },
  },
  argpartition: {
    ...partitioning,
    *cases() {
      for (const args of partitionCases()) if (args[0].base.shape.length > 0) yield args;
    },
    call(a, kth, axis = -1, ...rest) {
      const order = np.argpartition(a, kth, axis, ...rest);
      return sortBetweenKths(np.take_along_axis(a, order, axis), kth, axis);
    },
  },
  'argpartition of a scalar': () => [[array('int8', []), 0]],
  *lexsort() {
    for (const keys of sweep({ count: 3, values: 'small', lengths: [0, 1, 9, 700] })) yield [keys];
    yield [[array('float32', [600]), array('bool', [600]), array('int8', [600], 'small')]];
    yield* product(layouts('int16', [2, 5, 6], 'small'), [0, 1, -1, 2]);
    yield [[array('int8', [3]), array('int8', [4])]];
    yield [array('int8', [3])];
    yield [[]];
  },
  sort_complex: {
    cases: () => sweep({ lengths: [0, 40], shapes: [[], [4, 5]] }),
    signedZeros: false,
  },
  *searchsorted() {
    for (const [dtype, n, side] of product(DTYPES, [0, 1, 2, 7, 64], ['left', 'right']))
      yield [sorted(dtype, n), array(dtype, [37], { low: -2, high: 25 }), side];
    for (const side of ['left', 'right']) {
      const special = [-Infinity, -1, -0, 0, 2.5, Infinity, NaN, NaN];
      for (const [dtype, from] of product([...FLOATS, 'complex64'], [0, 6]))
        yield [vector(dtype, special.slice(from)), array(dtype, [90]), side];
      for (const [dtype, v] of product(DTYPES, [
        7,
        7.5,
        -1,
        300,
        NaN,
        array('uint64', [9], 'small'),
      ]))
        yield [sorted(dtype, 20), v, side];
      yield [vector('float32', [0.1, 0.7]), 0.7, side];
      yield [vector('int64', [2n ** 53n, 2n ** 53n + 1n]), 2n ** 53n + 1n, side];
    }
    yield* product(
      [sorted('int32', 40).get('::2')],
      layouts('int16', [4, 5], { low: 0, high: 25 }),
    );
    for (const sorter of [[1, 2, 0], withValues(vector('int8', [1, 2, 0])), [1, 0], [0.5, 1, 2]])
      yield [vector('float64', [30, 10, 20]), [5, 20, 25], 'left', sorter];
    yield [[30, 10], 5, 'left', [2, 2]];
    yield [sorted('int8', 3), 1, 'middle'];
    yield* product([array('int8', []), array('int8', [2, 2])], [1]);
  },
  'NDArray.searchsorted': () => [[sorted('int32', 9), [3, 7], 'right']],
  digitize: {
    needsValues: true,
    *cases() {
      const bins = [[-2, 0, 0, 1.5], [3, 1, 1, -4], [2, 2], [1], [], [1, 3, 2], [[1]], 1];
      const xs = [...DTYPES.map((dtype) => array(dtype, [30])), array('int8', [3, 4]), 1];
      yield* product(xs, bins, [false, true]);
      yield* product(layouts('float32', [6, 5], 'small'), [sorted('uint8', 9).get('::-1')]);
    },
  },
  unique: {
    ...uniqueness,
    *cases() {
      for (const [a] of repeating()) yield* [[a], [a, false, false, true]];
      for (const dtype of FLOATS) yield [array(dtype, [60]), { equal_nan: false, sorted: true }];
    },
  },
  'unique with indices': {
    needsValues: true,
    *cases() {
      for (const [a] of repeating()) yield [a, true, true, true];
      yield [array('complex128', [200]), true, true, true];
      for (const [dtype, axis] of product(DTYPES, [0, 1, -1, 3]))
        yield [array(dtype, [30, 2, 2], { low: 0, high: 2 }), true, true, true, axis];
      for (const a of [
        ...layouts('int16', [40, 2], 'small'),
        array('float64', [3, 0]),
        array('float64', [0, 3]),
        array('float64', [2, 2], [NaN, 1, NaN, 1]),
        array('int8', [9], 'small'),
      ])
        yield [a, { axis: 0, return_index: true, return_counts: true }];
    },
  },
  unique_all: uniqueness,
  unique_counts: uniqueness,
  // NumPy numbers the NaNs in whatever order its unstable sort leaves them.
  unique_inverse: { ...uniqueness, cases: () => sweep({ values: 'small', lengths: [0, 9, 900] }) },
  unique_values: { ...uniqueness, oracle: 'lambda x: np.sort(np.unique_values(x))' },
  *isin() {
    for (const pair of pairs()) yield* [pair, [...pair, false, true]];
    for (const [dtype, tests] of product(DTYPES, [[1, 3, -2, 1000], 2, [0.5, 1], []]))
      yield [array(dtype, [3, 9], 'small'), tests];
    for (const [dtype, kind] of product(['int32', 'float32'], ['sort', 'table', 'hash', null]))
      yield [array(dtype, [9], 'small'), array('int8', [4], 'small'), { kind }];
    yield [...DISTINCT, true];
    yield [vector('float32', [0.1, 0.5]), floats([0.1, 0.5])];
  },
  // NumPy sometimes compares uint64 with signed integers as float64, and finds false matches.
  'isin is exact for integers': {
    oracle: 'lambda a, b: np.array([x in b.tolist() for x in a.tolist()])',
    *cases() {
      for (const [first, second] of product(INTEGERS, INTEGERS))
        yield [array(first, [200]), array(second, [30])];
    },
  },
  intersect1d: setOperation([false, true], [true], [true, true]),
  union1d: setOperation(),
  setdiff1d: setOperation([true]),
  setxor1d: setOperation([true]),
};
