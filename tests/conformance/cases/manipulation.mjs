import * as np from 'numlane';
import {
  array,
  DTYPES,
  floats,
  INTEGERS,
  layouts,
  lists,
  product,
  python,
  vector,
  WIDTHS,
  withValues,
} from '../harness/operands.mjs';

const cubes = () => layouts('int16', [3, 4, 2]);
const ranks = () =>
  [[], [3], [2, 3], [2, 1, 3], [1, 2, 0, 2]].map((shape) => array('int32', shape));
const slice = (...bounds) =>
  python(np.slice(...bounds), `slice(${bounds.map((bound) => bound ?? 'None')})`);
const copies = (count, dtype, shape) => Array.from({ length: count }, () => array(dtype, shape));

// Where inputs disagree about their order in memory, NumPy's choice for the result is incidental.
const ignoreStrides = (cases) => ({ strides: false, cases });

function* channels(shape) {
  for (const [dtype, count, length] of product(WIDTHS, [1, 2, 3, 4, 5], [1, 7, 16, 35]))
    yield copies(count, dtype, shape(length));
}

function* stackable() {
  for (const a of [...ranks(), ...cubes()]) yield [[a, a]];
  yield* product([
    [],
    [array('int8', [2]), array('float32', [3])],
    [array('uint8', [1]), 300],
    [array('float32', [1]), 0.1],
    floats([1, 2]),
    array('int8', [2, 3]),
    [array('int8', [2]), array('int8', [1, 2])],
  ]);
}

function* stackableWithCasts() {
  yield* stackable();
  for (const [dtype, casting] of product(['int8', 'float64'], ['no', 'same_kind', 'unsafe']))
    yield [[array('float32', [2], 'small'), array('int8', [2])], { dtype, casting }];
  yield [
    [
      [1, 2],
      [3, 4],
    ],
    { dtype: 'int16' },
  ];
}

function* atLeast() {
  yield* product([...ranks(), ...layouts('int8', [3]), 2.5]);
  yield ranks();
  yield [];
}

function* splits(dimensions) {
  const shape = [6, 4, 2].slice(0, dimensions);
  const splitPoints = [
    1,
    2,
    3,
    5,
    [],
    [0],
    [2],
    [4, 2],
    [-1, 100],
    [-100, 1, 1],
    withValues(vector('uint8', [1, 3])),
  ];
  for (const dtype of WIDTHS) yield* product(layouts(dtype, shape), splitPoints);
  yield* product(
    [array('int8', [0, 4, 2]), array('int8', [4]), array('int8', [4, 2])],
    splitPoints,
  );
}

function* splitsOnAxes() {
  yield* splits(2);
  const axes = [0, 1, -1, -3, 3, -4, withValues(array('int32', [], [1]))];
  yield* product(layouts('int16', [4, 6, 2]), [2, 3, [1, 3]], axes);
}

export default {
  shape: () => product([...ranks(), [[1, 2]], 3]),
  ndim: () => product([...ranks(), [[1, 2]], 3]),
  size: () => product(ranks(), [null, 0, -1, [0, 1], [0, 0], []]),
  squeeze: () => product([...ranks(), ...layouts('int8', [1, 3, 1])], [null, 0, 1, [0, -1], 4]),
  'NDArray.squeeze': () => product([array('int8', [1, 3, 1])], [null, 2]),
  expand_dims: () => product([...ranks(), ...cubes()], [0, -1, 2, [0, 2], [1, 1], [], 9]),
  swapaxes: () => product(cubes(), [0, -1, 3], [1, 2]),
  'NDArray.swapaxes': () => product(cubes(), [0], [2]),
  moveaxis: () =>
    product(
      [array('int8', [2, 3, 4, 5])],
      [0, -1, [0, 1], [3, 1], [1, 1], 4],
      [0, 2, [-1, -2], [0, 2]],
    ),
  rollaxis: () => product([array('int8', [2, 3, 4])], [0, 1, -1, 3], [0, 1, 2, 3, 4, -1, -3, -4]),
  matrix_transpose: () => product([...ranks(), ...cubes()]),
  atleast_1d: atLeast,
  atleast_2d: atLeast,
  atleast_3d: atLeast,
  *broadcast_arrays() {
    yield* product(ranks(), [...layouts('float32', [2, 1]), 5]);
    yield [];
  },
  *broadcast_shapes() {
    yield* product([[], 3, [2, 1], [0], [-1]], [1, [4, 1, 3], [2]]);
    yield [[2 ** 20, 1], [2 ** 20]];
  },
  *'lib.stride_tricks.sliding_window_view'() {
    yield* product(layouts('int16', [9]), [0, 1, 3, 9, 10, -1]);
    yield* product(layouts('int16', [4, 5]), [2, [2, 3]], [null, 1, [1, 1], [-1, 0], 2]);
    yield [array('int8', [4]), 2, { writeable: true }];
  },
  *unstack() {
    for (const [x, axis] of product([...ranks(), ...cubes()], [0, -1, 2])) yield [x, { axis }];
  },

  *concatenate() {
    for (const [a, b] of product(DTYPES, DTYPES)) yield [[array(a, [3]), array(b, [2])]];
    for (const parts of channels((n) => [n, 1])) yield [parts, 1];
    for (const [dtype, left, right] of product(WIDTHS, [1, 2, 3, 9, 70], [0, 1, 2, 5]))
      yield [[array(dtype, [21, left]), array(dtype, [21, right])], -1];
    for (const [[parts], axis] of product([...stackable()].slice(0, 5), [0, 1, -1, null]))
      yield [parts, axis];
    yield* product([[array('uint8', [2]), 5], [array('float32', [2, 2]), 0.1], []], [0, null]);
    yield [[array('int8', [3, 2]).transpose(), array('int8', [3, 4]).transpose()]];
    const whole = array('int32', [6]);
    yield* product(
      [[whole.get('3:'), whole.get(':3')]],
      [0, null],
      [
        ...layouts('float64', [6]).slice(0, 5),
        array('int8', [6]),
        array('bool', [6]),
        array('int32', [5]),
      ],
    );
    yield [[whole], { out: whole, dtype: 'int32' }];
    for (const [dtype, casting] of product(['int8', 'int64'], ['safe', 'unsafe']))
      yield [[whole], { dtype, casting }];
  },
  // NumPy reads an input that it has already overwritten.
  'concatenate into one of its inputs': {
    oracle: 'lambda parts, axis, out: np.concatenate([part.copy() for part in parts], axis, out)',
    cases() {
      const whole = array('int32', [6]);
      return product([[whole.get('3:'), whole.get(':3')]], [0, null], [whole]);
    },
  },
  'concatenate of mixed layouts': ignoreStrides(function* () {
    for (const [a, b, axis] of product(cubes(), cubes(), [0, 2, null])) yield [[a, b], axis];
  }),
  stack: ignoreStrides(function* () {
    for (const [[parts], axis] of product([...stackable()], [0, 1, -1])) yield [parts, axis];
    for (const parts of channels((n) => [n])) yield [parts, -1];
    yield [copies(2, 'int8', [3]), 1, array('float32', [3, 2])];
    yield [copies(2, 'int16', [3]), { dtype: 'int8', casting: 'unsafe' }];
  }),
  hstack: ignoreStrides(stackableWithCasts),
  vstack: ignoreStrides(stackableWithCasts),
  dstack: ignoreStrides(stackable),
  column_stack: ignoreStrides(stackable),
  append: ignoreStrides(function* () {
    for (const dtype of DTYPES)
      yield* product([array(dtype, [3])], [5, 300, 0.1, true, 7n, [0.5], array('int8', [2, 2])]);
    yield* product([...cubes(), array('int8', [])], [array('int16', [3, 4, 1]), 1], [null, 2, 0]);
  }),
  block: ignoreStrides(function* () {
    const [a, b, c, v] = [
      array('int8', [2, 2]),
      array('float32', [2, 3]),
      array('int16', [1, 5]),
      array('int8', [2]),
    ];
    const nestedLists = [
      a,
      [a, b],
      [[a, b], [c]],
      [[a], [v]],
      [v, 1, 2],
      [[a], [1, 2]],
      [[[a]], [[a]]],
      floats([
        [1, 2],
        [3, 4],
      ]),
      [[a, b], c],
      [[a], []],
      [],
      [[a], [b]],
      [a, c],
      ...cubes().map((cube) => [
        [cube, cube],
        [cube, cube],
      ]),
    ];
    for (const nestedList of nestedLists) yield [lists(nestedList)];
  }),

  tile: ignoreStrides(function* () {
    yield* product([...ranks(), ...cubes()], [0, 1, 3, [], [2, 1], [1, 2, 3], [2, 1, 1, 2]]);
    for (const [dtype, length] of product(WIDTHS, [1, 2, 3, 40])) {
      yield* product([array(dtype, [length])], [2, 5, 700]);
      yield [array(dtype, [30, length]), [2, 2]];
    }
    yield [array('int8', [2]), -1];
  }),
  repeat: {
    oracle:
      'lambda a, n, *args, **kw: np.repeat(a, references.convert_whole_floats(n), *args, **kw)',
    needsValues: true,
    *cases() {
      yield* product([...ranks(), ...cubes()], [0, 2, [3], -1], [null, 0, -1, 4]);
      for (const [dtype, count] of product(WIDTHS, [1, 2, 3, 4, 5, 8, 19])) {
        yield [array(dtype, [53]), count];
        yield* product([array(dtype, [4, 17, 3])], [count], [0, 1]);
      }
      yield* product(
        cubes(),
        [
          [1, 0, 7],
          [1, 2],
          [1, -1, 1],
          [[1, 1, 1]],
          withValues(vector('uint8', [2, 0, 1])),
          vector('float32', [1, 1, 1]),
        ],
        [0],
      );
      yield [array('float32', [200]), array('int64', [200], { low: 0, high: 7 })];
    },
  },
  'NDArray.repeat': () => product([array('int8', [2, 3])], [2, [1, 2]], [0]),
  resize: () => product([...ranks(), ...cubes()], [0, 5, [], [7, 9], [3000], [2, -1]]),

  flip: () => product([...ranks(), ...cubes()], [null, 0, -1, [0, 2], [0, 0]]),
  fliplr: () => product([...ranks(), ...cubes()]),
  flipud: () => product([...ranks(), ...cubes()]),
  *rot90() {
    yield* product(
      cubes(),
      [0, 1, 2, 3, -1, 6],
      [
        [0, 1],
        [2, 0],
        [-1, 1],
      ],
    );
    yield* product(cubes().slice(0, 1), [1], [[0], [1, 1], [0, -3], [0, 3]]);
    yield* product(ranks().slice(1));
  },
  *roll() {
    yield* product([...ranks(), ...cubes()], [0, 1, -7, [1, 2]], [null, 0, -1, [0, 1], [1, 1]]);
    for (const dtype of WIDTHS) yield* product([array(dtype, [20, 37])], [1, 19], [null, 0, 1]);
    yield [array('int8', [2, 3]), [1, 2, 3], [0, 1]];
  },

  insert: {
    needsValues: true,
    *cases() {
      const positions = [
        0,
        -1,
        3,
        99,
        [1],
        [],
        [3, 0, 3, -2],
        [0, 9],
        slice(null, null, 2),
        slice(2, 0, -1),
        vector('bool', [1, 0, 1]),
        [[1, 2]],
      ];
      for (const dtype of WIDTHS) yield* product([array(dtype, [5])], positions, [7, [1, 2]]);
      yield* product(
        cubes(),
        [1, [1], [0, 2]],
        [9, array('int8', [2]), array('int8', [4, 1])],
        [null, 0, 1, -1],
      );
      yield* product([array('uint8', [3])], [1, [0, 1]], [300, 2.5]);
      yield [array('uint8', [3]), 1.5, 1];
    },
  },
  delete: {
    needsValues: true,
    strides: false,
    *cases() {
      const objects = [
        0,
        -1,
        9,
        [1],
        [],
        [2, 0, 2],
        [0, 9],
        [[0], [1]],
        1.5,
        slice(1, 3),
        slice(null, null, -2),
        [true, false, true],
        withValues(vector('uint8', [0, 1])),
      ];
      yield* product([...cubes(), ...WIDTHS.map((dtype) => array(dtype, [3, 40]))], objects, [
        null,
        0,
        -1,
      ]);
    },
  },
  trim_zeros: {
    needsValues: true,
    *cases() {
      for (const dtype of DTYPES)
        yield* product([vector(dtype, [0, 0, 1, 0, 2, 0])], ['fb', 'f', 'B']);
      const framed = array('int8', [3, 4], [0, 0, 0, 0, 0, 0, 5, 0, 0, 1, 0, 0]);
      yield* product(
        [framed, framed.transpose(), vector('int8', [0, 0]), array('int8', [0, 2])],
        ['bf', 'f', 'b', 'x', ''],
        [null, 0, -1, [], 2],
      );
    },
  },

  *copyto() {
    for (const dtype of DTYPES) {
      yield* product(
        [array(dtype, [3])],
        [0, 300, 2.5, true, array('int16', [3], { low: 0, high: 9 })],
        ['safe', 'same_kind', 'unsafe'],
      );
    }
    yield* product(
      cubes(),
      [7, array('int8', [2]), array('int16', [1, 3, 4, 2]), array('int16', [3])],
      ['same_kind'],
      [true, false, array('bool', [4, 1]), array('bool', [5]), array('int8', [2])],
    );
    yield [array('int32', [2]), [1, 2]];
    const line = array('int32', [40]);
    yield* product(
      [line.get('1:')],
      [line.get(':-1'), line.get(':0:-1')],
      ['no'],
      [true, array('bool', [39])],
    );
  },
  *'NDArray.fill'() {
    for (const dtype of DTYPES)
      yield* product([array(dtype, [37])], [0, 2.5, 300, true, array('int8', [])]);
    yield* product(cubes(), [-3, NaN, array('int8', [2])]);
  },

  *packbits() {
    for (const length of [0, 1, 7, 8, 9, 16, 17, 24, 130])
      yield* product([array('bool', [length])], [null], ['big', 'little']);
    for (const dtype of [...INTEGERS, 'float32']) yield [array(dtype, [70], 'small')];
    yield* product([...layouts('bool', [11, 19]), array('bool', []), [1, 0, 1]], [null, 0, -1, 2]);
    yield [array('bool', [3]), { bitorder: 'middle' }];
  },
  *unpackbits() {
    for (const length of [1, 2, 3, 33])
      yield* product(
        [array('uint8', [length])],
        [null],
        [null, 0, 5, 19, -3, -20],
        ['big', 'little'],
      );
    yield* product(
      [...layouts('uint8', [3, 5]), array('uint8', []), array('uint8', [0]), array('int8', [2])],
      [null, 0, -1, 2],
    );
  },

  split: splitsOnAxes,
  array_split: splitsOnAxes,
  hsplit: () => splits(2),
  vsplit: () => splits(2),
  dsplit: () => splits(3),
};
