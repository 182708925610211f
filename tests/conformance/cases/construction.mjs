import * as np from 'numlane';
import {
  array,
  DTYPES,
  FLOATS,
  floats,
  INTEGERS,
  LENGTHS,
  layouts,
  product,
  sweep,
  vector,
  WIDTHS,
} from '../harness/operands.mjs';

const ORDERS = ['C', 'F', 'A', 'K', null];
const SHAPES = [[], 0, 3, [2, 0], [2, 3, 4], [-1], 700];
const cubes = () => [
  ...layouts('int16', [3, 4, 2]),
  array('int16', [3, 4, 2]).transpose([1, 2, 0]),
];

function* allocationCases() {
  yield* product(SHAPES, DTYPES);
  yield* product([[2, 3]], [null, 'f4', '<i2', '?', 'nonsense'], ['C', 'F', 'K']);
}

// C leaves the cast of a float that does not fit undefined, and NumPy's result varies with the CPU.
function* casts() {
  for (const [from, to] of product(DTYPES, DTYPES)) {
    const mustFit = /float|complex/.test(from) && INTEGERS.includes(to);
    const values = mustFit ? { low: to.startsWith('u') ? 0 : -127, high: 127 } : 'edges';
    for (const length of [...LENGTHS.filter((n) => n % 2), 2100])
      yield [array(from, [length], values), to];
    for (const source of layouts(from, [9, 5], values)) yield [source, to];
  }
  for (const high of [2 ** 51, 2 ** 52, 2 ** 63])
    yield [array('float64', [500], { low: -high, high }), 'int64'];
  for (const from of FLOATS)
    yield* product([array(from, [50], { low: -30000, high: 30000 })], ['int16', 'int32', 'int64']);
}

export default {
  *array() {
    yield* sweep({ dtypes: WIDTHS });
    for (const [a, order, copy] of product(cubes(), ORDERS, [true, false, null]))
      yield [a, { order, copy }];
    for (const [a, ndmin] of product([array('int8', []), array('int8', [3])], [0, 1, 3]))
      yield [a, 'float32', { ndmin }];
    yield* product(
      [
        floats([
          [1, 2],
          [3, 4],
        ]),
        floats([]),
        [1n, -2n],
        [true, false],
        [0.5, true],
        [[1], [2, 3]],
        [new np.Complex(1, 2), 3],
      ],
      [null, 'complex64'],
    );
    yield* product(
      [[1, 300], [-1], [1.7, -2.2], [NaN], [2n ** 63n], 255],
      ['uint8', 'int16', 'int64', 'bool'],
    );
    yield [[array('int8', [3]), array('float16', [3]).get('::-1')]];
    yield [floats([[1], [2]]), { ndmax: 2 }];
  },
  *asarray() {
    yield* product(cubes(), [null, 'int16', 'float64'], ORDERS);
    for (const [a, copy] of product(cubes(), [true, false, null])) yield [a, { order: 'C', copy }];
  },
  *copy() {
    yield* sweep({ dtypes: WIDTHS });
    yield* product(cubes(), ORDERS);
    for (const dtype of WIDTHS) yield* product(layouts(dtype, [70, 300]), ['C']);
  },
  *'copy with exchanged axes'() {
    for (const dtype of WIDTHS) {
      for (const shape of product([2, 3, 4, 5, 16, 17, 131], [2, 3, 4, 15, 33])) {
        const matrix = array(dtype, shape);
        yield* product(
          [
            matrix.transpose(),
            matrix.get(':, ::-1').transpose(),
            matrix.get('::-1, 1:').transpose(),
          ],
          ['C'],
        );
      }
      for (const axes of [
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
      ]) {
        for (const shape of [
          [9, 20, 3],
          [3, 9, 20],
          [40, 3, 4],
        ])
          yield [array(dtype, shape).transpose(axes), 'C'];
      }
      for (const index of [':, ::-1', '::2, ::2', ':, ::3', '..., ::-1', '..., :3', '..., 1'])
        yield* product(
          [array(dtype, [3, 67, 4]).get(index), array(dtype, [2, 41, 3]).get(index)],
          ['C'],
        );
    }
  },
  'NDArray.copy': () => product(cubes(), ORDERS),
  *astype() {
    yield* casts();
    const allFloat16Values = array('float16', [2 ** 16], 'counting bits');
    yield* product([allFloat16Values], ['float32', 'float64']);
    for (const from of ['float32', 'float64']) {
      yield* product(
        [7e4, 2, 1e-4, 2e-7].map((high) => array(from, [20000], { low: -high, high })),
        ['float16'],
      );
      const ties = [
        1 + 2 ** -11,
        1 + 2 ** -11 + 2 ** -40,
        65519.99,
        65520,
        2 ** -25,
        2 ** -25 + 2 ** -60,
      ];
      yield [vector(from, ties), 'float16'];
    }
    yield [array('int8', [3]), 'int8', { copy: false }];
  },
  *'NDArray.astype'() {
    yield* product(cubes(), ['float32'], ORDERS);
    for (const [from, to, casting] of product(DTYPES, DTYPES, [
      'no',
      'equiv',
      'safe',
      'same_kind',
    ])) {
      yield [array(from, [2], 'small'), to, { casting, copy: false }];
    }
  },
  frombuffer: () =>
    product(
      [array('uint8', [32])],
      ['int8', 'uint16', 'int64'],
      [-1, 0, 3, 99],
      [0, 1, 8, 32, 33, -1],
    ),
  'NDArray.view': () => product(layouts('uint32', [3, 4]), INTEGERS),

  empty: { values: false, cases: allocationCases },
  zeros: allocationCases,
  ones: allocationCases,
  spec: {
    oracle: 'lambda shape, dtype: (np.empty(shape, dtype).shape, np.dtype(dtype))',
    call: (...args) => [np.spec(...args).shape, np.spec(...args).dtype],
    cases: () => product(SHAPES, DTYPES),
  },
  *full() {
    yield* product([0, 5, [3, 40]], [0, 7, 300, 2.5, true, 5n], DTYPES);
    yield* product(
      [[2, 3]],
      [floats(1), true, 2n, array('int8', [3]), array('float32', [2])],
      [null],
      ['C', 'F'],
    );
  },
  *arange() {
    yield* product([0, 1, 5, -3, 2.5, 300]);
    yield* product([0, -2, 0.25, 10], [7, -7.5, 10], [1, 3, -2, 0.1, 0]);
    yield* product([1], [2, 90], [3], DTYPES);
    yield* product([0.1, -0], [300], [0.7], ['float16', 'float32', 'float64']);
    yield [2n ** 60n, 2n ** 60n + 5n];
    yield [0, Infinity];
    yield [{ start: 2, stop: 5, step: 2, dtype: 'float32' }];
  },

  *reshape() {
    const shapes = [
      24,
      -1,
      [4, 6],
      [3, 8],
      [12, 2],
      [3, 2, 2, 2],
      [1, -1, 1],
      [5, -1],
      [-1, -1],
      [7],
    ];
    yield* product(cubes(), shapes, ['C', 'F', 'A']);
    for (const [a, copy] of product(cubes(), [true, false])) yield [a, [12, 2], { copy }];
    yield* product([array('int8', [0, 3])], [[3, 0], [-1, 3], [0, -1], 0]);
  },
  *'NDArray.reshape'() {
    yield* product(cubes(), [6], [-1]);
    yield* product(cubes(), [-1], [{ copy: true }, { copy: false }]);
    for (const a of cubes()) yield [a, [2, 12], { order: 'F' }];
  },
  ravel: () => product(cubes(), ORDERS),
  'NDArray.tolist': {
    specs: false,
    cases: () => product(cubes()),
    oracle: 'lambda a: np.array(a.tolist(), a.dtype)',
    call: (a) => np.array(a.tolist(), a.dtype),
  },
  'NDArray.tobytes': {
    specs: false,
    cases: () => product(cubes()),
    oracle: 'lambda a: np.frombuffer(a.tobytes(), np.uint8)',
    call: (a) => np.array(a.tobytes()),
  },
  'NDArray.flatten': () => product(cubes(), ORDERS),
  transpose: () => product(cubes(), [null, [1, 0, 2], [-1, 0, 1], [0, 1], [0, 0, 1], [0, 1, 3]]),
  'NDArray.transpose': () => product(cubes(), [2], [0], [1]),
  broadcast_to: () =>
    product(
      [...layouts('int8', [3, 1]), array('int8', [])],
      [[3, 1], [2, 3, 5], [3, 0], 3, [2, 2], [-1, 3, 1]],
    ),
};
