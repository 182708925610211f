import * as np from 'numlane';
import {
  array,
  DTYPES,
  floats,
  INTEGERS,
  LENGTHS,
  layouts,
  lists,
  product,
  python,
  sweep,
  vector,
  WIDTHS,
} from '../harness/operands.mjs';

const MODES = ['raise', 'wrap', 'clip'];
const AXES = [null, 0, 1, -1, 3];
const makeIndices = (low, high, shape, dtype = 'int64') => array(dtype, shape, { low, high });
const EDGES = [array('int8', []), array('int8', [0, 3]), array('int8', [3, 0])];

function* take() {
  const indices = [1, lists([]), makeIndices(-3, 3, [9]), ...layouts('int16', [2, 3], 'small')];
  yield* product([...layouts('int32', [5, 6, 5]), ...EDGES], indices, AXES);
  yield* product(
    DTYPES.map((dtype) => array(dtype, [600, 3])),
    [lists([2, 0])],
    [0, 1],
  );
  for (const [dtype, mode] of product(['bool', 'float32', ...INTEGERS], [...MODES, 'fold'])) {
    // NumPy wraps by repeated subtraction, which huge indices would make endless.
    const outOfBounds =
      mode === 'wrap' ? makeIndices(dtype[0] === 'u' ? 0 : -99, 99, [40], dtype) : undefined;
    yield [array('float64', [7]), outOfBounds ?? array(dtype, [40]), { mode }];
  }
  yield* product(EDGES.slice(1), [lists([0]), lists([7])], [0, 1], [null], MODES);
  for (const out of [...layouts('int32', [2, 4]), array('int32', [4, 2])])
    yield [array('int32', [3, 4]), lists([2, 0]), 0, out];
  for (const dtype of ['int8', 'int64', 'float32'])
    yield [array('int32', [3], 'small'), lists([2, 0]), { out: array(dtype, [2], 'small') }];
  const a = array('int32', [4]);
  yield [a, lists([3, 2, 1, 0]), { out: a }];
  yield [a, lists([3, 2, 1, 4]), { out: a }];
}

function* compress() {
  const conditions = [
    lists([true, false, true]),
    lists([0, 2]),
    lists([]),
    lists([1, 0, 1, 0, 0, 0]),
    lists([1, 0, 1, 0, 0, 1]),
    array('float32', [3]),
    array('bool', [1, 3]),
    true,
  ];
  yield* product(conditions, [...layouts('int16', [3, 4, 5]), ...EDGES], AXES);
  for (const dtype of WIDTHS) yield [array('bool', [2500]), array(dtype, [2500, 2]), 0];
  yield [lists([1, 0, 1]), array('int8', [3]), null, array('int8', [2])];
  yield [lists([1, 0, 1]), array('int8', [3]), null, array('int8', [3])];
}

function* alongAxis() {
  for (const a of layouts('float32', [5, 6])) {
    const indices = [...layouts('int8', [5, 6], 'small'), makeIndices(0, 5, [1, 3], 'uint16')];
    yield* product(
      [a],
      [...indices, makeIndices(0, 5, [5, 1]), makeIndices(9, 12, [5, 6])],
      [0, -1],
    );
  }
  const mismatchedIndices = [
    makeIndices(0, 3, [4]),
    makeIndices(0, 3, [2, 2]),
    makeIndices(0, 3, [0, 4]),
  ];
  yield* product([array('int8', [3, 4])], mismatchedIndices, [null, 0, 1, 2]);
  yield [array('int8', [3, 4]), array('bool', [3, 4]), 0];
  for (const dtype of WIDTHS) {
    yield [array(dtype, [40]), makeIndices(-40, 40, [70]), 0];
    yield [array(dtype, [30, 1, 40]), makeIndices(0, 40, [30, 2, 50], 'int32'), 2];
  }
}

const diagonals = () =>
  product(
    [...layouts('int16', [3, 5, 4], 'small'), array('int16', [4]), array('int16', [0, 3])],
    [0, 1, -2, 9],
    [0, -1],
    [1, 0, 3],
  );

const TARGETS = () => [...layouts('int16', [4, 5]), ...EDGES];
const VALUES = () => [
  7,
  2.5,
  70000,
  lists([]),
  lists([1, 2, 3]),
  array('int8', [2, 2]).transpose(),
  array('int16', [20]),
  array('int16', [33]),
  array('float32', [2], 'small'),
];

function* put() {
  const indices = [-1, lists([]), makeIndices(-20, 20, [3, 4]).transpose()];
  yield* product(layouts('int16', [4, 5]), indices, VALUES().slice(0, 2));
  yield* product([array('int16', [4, 5])], indices, VALUES());
  yield* product(EDGES, [lists([]), 0, 1], [5]);
  for (const [dtype, mode] of product(['bool', 'float64', ...INTEGERS], MODES.slice(1)))
    yield [array('float32', [7]), makeIndices(-50, 50, [9], dtype), array('float32', [9]), mode];
  for (const dtype of DTYPES)
    yield [array(dtype, [900]), makeIndices(-900, 900, [2100], 'int32'), array(dtype, [2100])];
  const a = makeIndices(0, 9, [9]);
  yield [a, a, a.get('::-1')];
  yield [a, lists([0, 9]), 1];
}

function* masked() {
  const masks = [array('bool', [4, 5]), array('float32', [20], 'small'), array('bool', [5])];
  yield* product(TARGETS(), [...masks, true], [7, lists([1, 2, 3])]);
  yield* product([array('int16', [4, 5])], [...masks, lists(Array(20).fill(false))], VALUES());
  for (const dtype of DTYPES)
    yield [array(dtype, [2100]), array('bool', [2100]), array(dtype, [9])];
  const a = array('int32', [40]);
  yield [a, array('bool', [40]), a.get('::-1')];
}

function* choose() {
  const choices = [
    array('int16', [3]),
    array('float16', [3, 4, 5]).get('::-1'),
    [array('int8', [5]), array('float32', [4, 1]), 2],
    [array('uint8', [2, 4, 5]), 1, true],
    floats([1, 2, 3]),
    [array('int8', [2]), 0, 0],
    [],
  ];
  const indices = [
    1,
    makeIndices(0, 3, [5], 'uint8'),
    array('bool', [4, 1]),
    makeIndices(-7, 7, [4, 5]),
  ];
  yield* product([...indices, makeIndices(0, 3, [5, 4]).transpose()], choices, [null], MODES);
  for (const dtype of DTYPES) {
    yield [makeIndices(0, 2, [1100], 'int32'), [array(dtype, [1100]), array(dtype, [1100])]];
    yield [makeIndices(0, 2, [3], dtype), array('int8', [2])];
  }
  for (const out of [array('int16', [5]), array('int16', [4]), array('int8', [5])])
    yield [makeIndices(0, 3, [5]), array('int16', [3, 5], 'small'), out];
}

function* select() {
  const conditions = (shape) => [array('bool', shape), array('bool', shape)];
  for (const [x, y] of sweep({ count: 2, lengths: [0, 33], shapes: [] }))
    yield [conditions(x.base.shape), [x, y], x.get('::-1')];
  for (const x of layouts('float32', [4, 5])) {
    yield [conditions([4, 1]), [x, 2.5]];
    yield [conditions([5]), [array('int32', [3, 1, 1]), x], NaN];
  }
  for (const dtype of DTYPES) yield [conditions([9]), [array(dtype, [9]), array(dtype, [9])]];
  yield [array('bool', [2, 3]), array('int8', [2, 3]), { default: -1 }];
  yield [[true, false], floats([1, 2])];
  yield [conditions([3]), [array('int8', [3])]];
  yield [conditions([3]), [array('int8', [4]), 0]];
  yield [[array('int8', [3])], [array('int8', [3])]];
  yield [[], []];
}

function* piecewise() {
  const negate = python((x) => x.negative(), 'lambda x: -x');
  const scale = python((x, by) => x.multiply(by), 'lambda x, by: x * by');
  for (const x of [...layouts('float32', [4, 3]), array('int16', [4, 3], 'small')]) {
    const conditions = lists([array('bool', [4, 3]), array('bool', [4, 3])]);
    yield* product([x], [conditions], [[negate, 2.5], [1, negate, negate], [negate]]);
    yield [x, conditions, [scale, 0, scale], 3];
    yield [x, array('bool', [4]), [negate, 7]];
    yield [x, true, [negate]];
  }
  yield [array('float64', []), lists([false, true]), [1, negate]];
  yield [array('float64', []), lists([false]), [1, negate]];
}

function* ravelMultiIndex() {
  const modes = [...MODES, ['clip', 'wrap'], ['clip']];
  for (const rows of [...layouts('int8', [3, 4], { low: 0, high: 5 }), 2, makeIndices(-9, 9, [4])])
    yield* product([[rows, makeIndices(0, 7, [4], 'uint16')]], [[5, 7]], modes, ['C', 'F']);
  for (const dtype of DTYPES) yield [makeIndices(0, 2, [3, 1100], dtype), [2, 3, 4]];
  const dims = [[5, 7], [5], [5, 0], [-1, 7], [2 ** 31, 2 ** 31], [2 ** 40, 2 ** 40]];
  yield* product([[4, 6], makeIndices(0, 1, [2, 0])], dims);
  yield [[1, 2], [3, 4], { order: 'K' }];
}

function* unravelIndex() {
  const indices = [0, 41, -1, lists([1, 5]), ...layouts('int16', [3, 4], { low: 0, high: 42 })];
  const shapes = [[6, 7], [2, 3, 7], 50, [], [5, 0], [3, 4], [2 ** 40, 2 ** 40]];
  yield* product([...indices, makeIndices(0, 1, [0])], shapes, ['C', 'F']);
  for (const dtype of DTYPES) yield [makeIndices(0, 100, [70], dtype), [10, 10]];
  yield [makeIndices(0, 2 ** 52, [9]), [2 ** 20, 3, 2 ** 33]];
  yield [1, [2, 2], 'A'];
}

const triangles = () => product([0, 1, 4, 37, -2], [0, 1, -2, 50, -50], [null, 0, 3, 9, -1]);
const MATRICES = [[4, 4], [3, 6], [6, 3], [0, 2], [3], [2, 2, 2], [2, 2, 3]];
const matrices = () => MATRICES.map((shape) => array('int16', shape));
const triangleOfMatrix = () => product(matrices(), [0, 2, -1]);

const positions = { needsValues: true, strides: false, cases: sweep };

export default {
  put: { cases: put, needsValues: true },
  'NDArray.put': () => [[array('int8', [3, 4]), lists([20, 1]), lists([4, 5]), { mode: 'clip' }]],
  put_along_axis: {
    needsValues: true,
    *cases() {
      for (const [a, indices, axis] of alongAxis()) {
        if (a.steps.some(([step]) => step === 'broadcast')) continue;
        yield [a, indices, 3, axis];
      }
      for (const values of layouts('int8', [4, 6]))
        yield [array('float32', [4, 5]), makeIndices(-5, 5, [4, 6]), values, 1];
      yield [array('int8', [4, 5]).broadcast([4, 5]), makeIndices(0, 5, [4, 1]), 1, 1];
      yield [array('int8', [4, 5]), makeIndices(0, 5, [4, 2]), array('int8', [3]), 1];
    },
  },
  putmask: masked,
  place: { cases: masked, needsValues: true },
  fill_diagonal: {
    *cases() {
      const targets = [...matrices(), ...layouts('int16', [11, 3])];
      yield* product(targets, [7, lists([1, 2]), array('float32', [3, 3], 'small')], [false, true]);
      yield* product([array('int16', [4, 4])], VALUES());
    },
  },
  choose: { cases: choose, needsValues: true },
  'NDArray.choose': () => [[makeIndices(0, 2, [4]), [array('int8', [4]), 5]]],
  select,
  piecewise: { cases: piecewise, needsValues: true },
  ravel_multi_index: { cases: ravelMultiIndex, needsValues: true },
  // NumPy's coordinates are interleaved in one buffer.
  unravel_index: { cases: unravelIndex, needsValues: true, strides: false },
  ix_: {
    needsValues: true,
    cases: () => [
      [],
      [lists([0, 2]), lists([]), lists([true, false, true])],
      ...product(layouts('int16', [5]), [array('bool', [4]), array('float32', [2])]),
      [array('int8', [2, 2])],
      [1],
    ],
  },
  diag_indices: () => product([0, 1, 5, -1], [2, 0, 1, 3, -1]),
  diag_indices_from: () => product(matrices()),
  tril_indices: triangles,
  triu_indices: triangles,
  tril_indices_from: triangleOfMatrix,
  triu_indices_from: triangleOfMatrix,
  mask_indices: {
    strides: false,
    cases() {
      const lastColumns = python(
        (m, k) => m.multiply(np.arange(m.shape[0])).greater(k),
        'lambda m, k: m * np.arange(len(m)) > k',
      );
      return [...product([0, 4, -1], [lastColumns], [1, -2]), [3, lastColumns]];
    },
  },
  take: { cases: take, needsValues: true },
  'take from specs': () => product([array('int8', [3, 4])], [makeIndices(0, 3, [2, 5]), 1], AXES),
  'NDArray.take': () => [[array('int8', [3, 4]), lists([5, 1]), 1, null, 'clip']],
  take_along_axis: {
    needsValues: true,
    *cases() {
      yield* alongAxis();
      yield [array('int8', [3, 4]), makeIndices(0, 4, [3, 2])];
    },
  },
  compress: { cases: compress, needsValues: true },
  'NDArray.compress': () => [
    [array('int8', [3, 4]), lists([true, false, true]), 1],
    [array('int8', [3, 4]), lists([true, false, true]), 0, array('int8', [2, 4])],
  ],
  extract: {
    needsValues: true,
    *cases() {
      yield* sweep({ count: 2, dtypes: ['bool', 'float32', 'complex128'], values: 'small' });
      yield* product([vector('int8', [0, 1]), vector('int8', [0, 0, 0, 1])], [array('int8', [3])]);
    },
  },
  argwhere: { cases: () => sweep({ values: 'small' }), needsValues: true },
  diagonal: diagonals,
  *trace() {
    for (const dtype of DTYPES) yield [array(dtype, [9, 7], 'small')];
    yield* product(layouts('int16', [3, 4, 5]), [-4, -1, 0, 2], [0, -1], [1, 2, 3]);
    yield [array('int8', [3, 3, 2]), 0, 0, 1, 'int8', array('float32', [2])];
    yield [array('int8', [3])];
  },
  'NDArray.trace': () => [[array('int8', [3, 4]), { offset: 1 }]],
  'NDArray.diagonal': () => [[array('float16', [3, 4])], [array('int8', [3, 4]), { offset: 1 }]],

  *where() {
    for (const [x, y] of sweep({ count: 2 }))
      yield [array('bool', x.base.shape.length ? [1] : []), x, y];
    for (const [dtype, n] of product(WIDTHS, [...LENGTHS, 1025, 70000])) {
      yield [array('bool', [n]), array(dtype, [n]), array(dtype, [n])];
    }
    for (const [condition] of sweep({ lengths: [33] })) yield [condition, array('int16', []), 7];
    for (const [x, y] of product(DTYPES, DTYPES))
      yield [array('bool', [2, 1]), array(x, [2, 19]), array(y, [1, 19])];
    for (const [dtype, scalar] of product(DTYPES, [
      0,
      100,
      0.5,
      NaN,
      true,
      3n,
      new np.Complex(1, 2),
    ])) {
      yield [array('bool', [35]), array(dtype, [35]), scalar];
      yield [array('bool', [35]), scalar, array(dtype, [35])];
    }
    for (const dtype of WIDTHS) {
      yield* product(layouts('bool', [40, 1]), layouts(dtype, [40, 4]), [array(dtype, [4])]);
    }
    yield [array('bool', [3]), floats(1), floats(0)];
    yield [array('bool', [3]), array('int8', [2]), 1];
    yield [array('bool', [3]), array('int8', [3])];
  },
  'where alone': positions,
  nonzero: positions,
  flatnonzero: positions,
};
