import * as np from 'numlane';
import {
  array,
  DTYPES,
  FLOATS,
  LAYOUTS,
  layouts,
  product,
  python,
  REALS,
  vector,
} from '../harness/operands.mjs';

const SUMS = ['euclidean', 'sqeuclidean', 'cityblock', 'chebyshev', 'hamming', 'jaccard'];
const ANGLES = ['cosine', 'correlation'];
const METRICS = [...SUMS, ...ANGLES, 'minkowski'];
const UNIT = { low: -1, high: 1 };
const makePoints = (shape, dtype = 'float64') => array(dtype, shape, UNIT);
const weights = (length) => array('float64', [length], { low: 0, high: 2 });

/** Rows, rows and coordinates: around a block, a pair of rows, and the columns held at once. */
const SIZES = [
  [0, 3, 2],
  [3, 0, 2],
  [2, 2, 0],
  [1, 1, 3],
  [2, 7, 4],
  [3, 8, 5],
  [9, 17, 33],
  [3, 1100, 3],
  [19, 40, 700],
];

function* tablePairs(values) {
  for (const [a, b, m] of SIZES)
    yield [array('float64', [a, m], values), array('float64', [b, m], values)];
  for (const dtype of ['bool', ...REALS])
    yield [array(dtype, [5, 6], values), array(dtype, [9, 6], values)];
  for (const table of layouts('float32', [10, 7], values)) {
    yield [table, array('int16', [3, 7], 'small')];
    yield [makePoints([3, 7]), table];
  }
}

function* tables(values) {
  for (const [, rows, m] of SIZES) yield [array('float64', [Math.min(rows, 70), m], values)];
  yield [array('float32', [150, 300], values)];
  for (const table of layouts('int32', [11, 5], 'small')) yield [table];
}

function* appendArguments(lists, ...tails) {
  for (const list of lists) for (const tail of tails) yield [...list, ...[tail].flat()];
}

const powers = [0.5, 1, 1.5, 2, 3, 11, Infinity].map((p) => ['minkowski', { p }]);

function distances(name, inputs, pair, outShape) {
  const entry = (cases, tolerance) => ({
    oracle: `scipy.spatial.distance.${name}`,
    cases,
    ...tolerance,
  });
  const out = (dtype, shape = outShape) => [{ out: array(dtype, shape) }];
  return {
    [`spatial.${name}`]: entry(function* () {
      yield* appendArguments(inputs('finite'), ...SUMS);
      yield* appendArguments(inputs('small'), ...SUMS);
      yield* appendArguments(inputs('edges'), ...SUMS.filter((each) => each !== 'euclidean'));
      yield* appendArguments([pair()], [], 'CB', 'Cheby', 'e', 'nearest', 'e c', [
        'cityblock',
        { p: 1 },
      ]);
      yield* appendArguments([pair()], out('float64'), out('float32'), out('float64', [5]));
      for (const bad of [
        makePoints([4]),
        makePoints([2, 2, 4]),
        makePoints([2, 4], 'complex128'),
        3,
      ])
        yield [bad, ...pair().slice(1)];
    }),
    // SciPy's squares overflow and underflow here, and hypot does not.
    [`spatial.${name} extreme values`]: entry(() => inputs('edges'), {
      oracle: getPythonHelper(`${name}_by_hypot`),
      ulps: 16,
    }),
    // An angle is 1 less a ratio near 1, and SciPy sums its products in another order.
    [`spatial.${name} angles`]: entry(() => appendArguments(inputs('finite'), ...ANGLES), {
      ulps: 16,
      scale: 1,
    }),
    [`spatial.${name} powers`]: entry(() => appendArguments(inputs('finite'), ...powers), {
      ulps: 16,
    }),
    [`spatial.${name} weighted`]: entry(
      function* () {
        const weightCases = [
          weights(4),
          vector('int8', [0, 2, 0, 1]),
          vector('float64', [1, -1, 1, 1]),
          weights(3),
        ];
        for (const [metric, w] of product(METRICS, weightCases)) yield [...pair(), metric, { w }];
        yield [...pair(), 'minkowski', { p: 3, w: weights(4) }];
      },
      { ulps: 8, scale: 1, needsValues: true },
    ),
  };
}

const getPythonHelper = (name) => `__import__('spatial').${name}`;

/** A method of a tree of the first argument. */
function makeTreeEntry(method, cases, more) {
  const takesTree = method === 'query_ball_tree' || method === 'count_neighbors';
  return {
    oracle: `__import__('functools').partial(${getPythonHelper('call_tree')}, '${method}')`,
    call(data, first, ...rest) {
      const tree = new np.spatial.KDTree(data);
      if (!takesTree) return tree[method](first, ...rest);
      return tree[method](first === null ? tree : new np.spatial.KDTree(first), ...rest);
    },
    cases,
    needsValues: true,
    ...more,
  };
}

const NORMS = [1, 2, 3, 2.5, Infinity];
const grid = (n, m, dtype = 'int8') => array(dtype, [n, m], 'small');

function* boxes(dtype, leading, length, make = array) {
  const shaped = (shape, values) => make(dtype, [...shape, length], values);
  const box = (shape) => [
    shaped(shape, { low: 0, high: 20 }),
    shaped(shape, { low: 20, high: 40 }),
  ];
  const range = { low: -20, high: 70 };
  yield [shaped(leading, range), ...box(leading)];
  yield [shaped(leading, range), ...box([])];
  yield [shaped([], range), ...box(leading)];
  yield [shaped(leading, 'edges'), ...box([])];
}

export default {
  ...distances('cdist', tablePairs, () => [makePoints([3, 4]), makePoints([9, 4])], [3, 9]),
  ...distances('pdist', tables, () => [makePoints([5, 4])], [10]),
  'spatial.cdist mismatched': {
    oracle: 'scipy.spatial.distance.cdist',
    cases: () => product([makePoints([2, 3])], [makePoints([2, 4]), makePoints([3])]),
    alwaysThrows: true,
  },

  'spatial.squareform': {
    oracle: 'scipy.spatial.distance.squareform',
    needsValues: true,
    *cases() {
      for (const [dtype, length] of product(DTYPES, [0, 1, 2, 3, 10, 11, 780]))
        yield [array(dtype, [length])];
      for (const [dtype, side] of product(DTYPES, [0, 1, 2, 19]))
        yield [array(dtype, [side, side]), 'no', false];
      for (const x of [...layouts('int16', [21]), ...layouts('float32', [6, 6])]) {
        for (const forceForm of ['no', 'toMatrix', 'tovector'])
          yield [x, { force: forceForm, checks: false }];
      }
      for (const values of [
        [0, 2, 2, 0],
        [-0, 2, 2, 0],
        [0, 2, 3, 0],
        [0, 2, 2, 1],
        [0, NaN, NaN, 0],
      ])
        yield [array('float64', [2, 2], values)];
      for (const shape of [[], [2, 3], [1, 1, 1]]) yield [array('float64', shape)];
    },
  },

  'spatial.knn': {
    oracle: getPythonHelper('knn'),
    needsValues: true,
    *cases() {
      for (const [metric, m, k] of product(SUMS, [1, 3, 6, 37], [1, 5, 140])) {
        yield [grid(300, m), grid(5, m), k, metric];
        yield [makePoints([130, m], 'float32'), makePoints([2, 3, m]), k, { metric }];
      }
      for (const dtype of DTYPES)
        yield [array(dtype, [40, 9], 'finite'), array(dtype, [9], 'finite'), 3];
      for (const table of layouts('float32', [21, 6], UNIT)) yield [table, table, 2];
      for (const [n, queries] of product([0, 3], [0, 2]))
        yield [makePoints([n, 8]), makePoints([queries, 8]), 4];
      for (const [m, dtype] of product([2, 16], ['float16', 'float32', 'float64'])) {
        yield [array(dtype, [30, m], 'nans'), makePoints([m])];
        yield [makePoints([30, m]), array(dtype, [30, m], 'nans')];
      }
      yield [makePoints([5, 3]), makePoints([3]), 0];
      yield [makePoints([5, 3]), makePoints([4])];
    },
  },
  'spatial.knn rounded': {
    oracle: getPythonHelper('knn'),
    needsValues: true,
    ulps: 16,
    scale: 1,
    *cases() {
      for (const [dtype, m] of product(['float32', 'float64'], [3, 7, 130])) {
        const inputs = [makePoints([600, m], dtype), makePoints([9, m], dtype), 7];
        yield* appendArguments(
          [inputs],
          ...ANGLES,
          ['minkowski', { p: 3 }],
          ['cosine', { w: weights(m) }],
        );
      }
    },
  },

  'spatial.KDTree query': makeTreeEntry(
    'query',
    function* () {
      for (const [n, m, p] of product([0, 1, 9, 130, 1500], [1, 2, 3, 5, 16], NORMS)) {
        const dtype = (n + m) % 2 ? 'float32' : 'float64';
        yield [makePoints([n, m], dtype), makePoints([6, m]), { k: 4, p }];
        yield [makePoints([n, m], dtype), makePoints([2, 1, m]), [3, 1, 12], 0, p, 0.4, -1];
      }
      for (const [shape, k] of product(
        [[3], [1, 3], [0, 3], [2, 4, 3], [2], []],
        [1, 2, [1], 200, 0, null],
      ))
        yield [makePoints([150, 3]), makePoints(shape), k];
      for (const table of layouts('float32', [40, 3], UNIT).slice(0, -1)) yield [table, table, 2];
      for (const dtype of ['int32', 'uint32', 'int64', 'uint64'])
        yield [
          array(dtype, [50, 2], { low: 0, high: 2e9 }),
          array(dtype, [5, 2], { low: 0, high: 2e9 }),
        ];
      yield [makePoints([9, 1]), 0.25];
      yield [vector('float64', [1, 2]), [0]];
      yield [array('float64', [2, 1], [1, NaN]), [0]];
      yield [makePoints([4, 2], 'complex128'), [0, 0]];
      for (const x of [[0, NaN], [Infinity, 0], makePoints([2], 'complex64')])
        yield [makePoints([4, 2]), x];
      for (const bad of [{ p: 0.5 }, { workers: 0 }, { radius: 1 }])
        yield [makePoints([4, 2]), [0, 0], bad];
    },
    // SciPy keeps four running sums from eight dimensions up, and calls pow for a whole p.
    { ulps: 4, strides: false },
  ),
  'spatial.KDTree query_ball_point': makeTreeEntry('query_ball_point', function* () {
    for (const [m, p, r] of product(
      [1, 2, 3, 5],
      NORMS.filter((p) => p !== 2.5),
      [0, 2, 5],
    )) {
      yield [grid(200, m), grid(3, m), r, p];
      yield [grid(200, m), grid(3, m), r, { p, return_length: true }];
    }
    for (const [shape, return_length] of product([[2], [0, 2], [2, 3, 2], [3]], [false, true]))
      yield [makePoints([300, 2], 'float32'), makePoints(shape), 0.3, { return_length }];
    for (const r of [weights(3), weights(2), Infinity, NaN])
      yield [makePoints([90, 2]), makePoints([2, 3, 2]), r, 2.5, 0, 1, true];
    yield [makePoints([0, 2]), [0, 0], 1];
    yield [makePoints([5, 2]), [0, NaN], 1];
  }),
  'spatial.KDTree query_ball_tree': makeTreeEntry('query_ball_tree', function* () {
    for (const [m, p] of product([2, 3, 6], NORMS))
      yield [makePoints([30, m], 'float32'), makePoints([200, m]), 0.6, p];
    yield [grid(60, 2), null, 2, { eps: 0 }];
    yield [grid(6, 2), grid(6, 3), 2];
  }),
  'spatial.KDTree query_pairs': makeTreeEntry(
    'query_pairs',
    function* () {
      for (const [n, p, output_type] of product([1, 70], [1, 2, Infinity], ['set', 'ndarray'])) {
        yield [grid(n, 3), 2, { p, output_type }];
        yield [makePoints([n, 2]), 0.2, p, 0, { output_type }];
      }
      yield [grid(5, 2), 1, { output_type: 'dict' }];
    },
    { strides: false },
  ),
  'spatial.KDTree count_neighbors': makeTreeEntry('count_neighbors', function* () {
    const whole = (n) => array('uint8', [n], 'small');
    const radii = [2, [0, 1, 1, 2, 5, 30], []];
    for (const [r, p, cumulative] of product(radii, [1, 2, Infinity], [true, false])) {
      yield [grid(90, 3), grid(700, 3), r, p, null, cumulative];
      for (const pair of [
        [whole(90), whole(700)],
        [null, whole(700)],
        [whole(90), null],
        [null, null],
      ])
        yield [grid(90, 2), grid(700, 2), r, { p, weights: pair, cumulative }];
      yield [grid(90, 2), null, r, p, whole(90), cumulative];
    }
    yield [grid(9, 2), null, [3, 1, 2]];
    yield [grid(9, 2), null, [3, 1, 2], { cumulative: false }];
    yield [grid(9, 2), null, [[1]]];
    yield [grid(9, 2), null, 1, { weights: whole(8) }];
    yield [grid(9, 2), grid(9, 2), 1, { weights: whole(9) }];
    yield [grid(9, 2), grid(9, 3), 1];
  }),

  knn_mindistance: {
    oracle: 'references.knn_mindistance',
    ulps: 4,
    needsValues: true,
    *cases() {
      for (const [dtype, length, p] of product(
        FLOATS,
        [1, 2, 3, 4, 5, 9, 17],
        [1, 2, 3.5, Infinity],
      )) {
        for (const count of [0, 1, 3, 4, 9]) {
          for (const args of boxes(dtype, [count], length)) yield [...args, { p }];
        }
      }
      for (const [dtype, length, make] of product(REALS, [2, 3, 7], Object.values(LAYOUTS))) {
        yield* boxes(dtype, [5, 3], length, make);
      }
      for (const length of [0, 2, 3, 4]) yield* boxes('float32', [1500], length, LAYOUTS.stepped);
      yield* boxes('float64', [3], 700, LAYOUTS.transposed);
      for (const dtype of FLOATS) {
        const infinite = [vector(dtype, [-Infinity, 0]), vector(dtype, [1, Infinity])];
        yield [array(dtype, [200, 2]), ...infinite];
        yield [array(dtype, [9, 2]), vector(dtype, [NaN, 0]), vector(dtype, [1, 1])];
        yield [array(dtype, [9, 2]), vector(dtype, [0, 2]), vector(dtype, [1, 1])];
      }
      yield [
        array('float32', [4, 1, 3]),
        array('int8', [5, 3], { low: 0, high: 9 }),
        vector('float16', [9, 9, 9]),
      ];
      yield* product(
        [array('float64', [2]), array('float64', []), array('complex64', [3])],
        [[0, 0, 0]],
        [[1, 1, 1]],
      );
      yield* product([[4, 5]], [[0, 0]], [[1, 1]], [0.5, NaN, python(Infinity, 'np.inf')]);
    },
  },
};
