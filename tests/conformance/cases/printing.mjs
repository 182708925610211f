import * as np from 'numlane';
import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  layouts,
  product,
  python,
  vector,
} from '../harness/operands.mjs';

const RANGES = ['edges', 'finite', 'nans', 'small', { low: 0, high: 1 }, { low: -900, high: 900 }];
const SHAPES = [
  [],
  [],
  [],
  [0],
  [2, 0],
  [1],
  [4],
  [30],
  [3, 17],
  [2, 3, 2, 2],
  [1001],
  [40, 50],
  [3, 120, 3],
];

function* arrays() {
  for (const [dtype, values, shape] of product(DTYPES, RANGES, SHAPES))
    yield [array(dtype, shape, values)];
  yield* product(layouts('float32', [35, 40]));
  const boundaryValues = [
    1e-4,
    9.99e-5,
    999,
    1000,
    1001,
    1e6,
    1e8,
    1e15,
    1e16,
    1e23,
    0.1,
    2 ** -9,
    2 ** -14,
    2 ** -30,
    2 ** 40,
    0.999999999,
  ];
  for (const [dtype, x] of product([...FLOATS, ...COMPLEXES], boundaryValues)) {
    yield* product([
      array(dtype, [], [x]),
      vector(dtype, [x]),
      vector(dtype, [1, x]),
      vector(dtype, [1e-5, x, NaN]),
    ]);
  }
}

const samples = () => [
  ...[...FLOATS, 'complex128'].flatMap((dtype) =>
    RANGES.map((values) => array(dtype, [2, 7], values)),
  ),
  vector('float64', [0.125, 0.375, 2.5, 0.5, 1e-7]),
  vector('float32', [NaN, Infinity]),
  array('int16', [2, 9]),
  array('uint8', [9]),
  array('bool', []),
];

const optionsSet =
  (get) =>
  (...args) => {
    const before = np.get_printoptions();
    try {
      np.set_printoptions(...args);
      return get();
    } finally {
      np.set_printoptions(before);
    }
  };
const SAMPLE = [[0.123456789, NaN, 1e-9, -Infinity, 5, 6, 7, 8]];

export default {
  array_repr: {
    specs: false,
    *cases() {
      yield* arrays();
      yield* product(samples(), [20, 41], [null, 2], [true, null]);
    },
  },
  array_str: {
    specs: false,
    *cases() {
      yield* arrays();
      yield* product(samples(), [20], [0, 30], [false]);
    },
  },
  array2string: {
    needsValues: true,
    *cases() {
      for (const [a, floatmode, sign, precision] of product(
        samples(),
        ['fixed', 'unique', 'maxprec', 'maxprec_equal'],
        ['-', '+', ' '],
        [0, 2, 12],
      )) {
        yield [a, { floatmode, sign, precision }];
      }
      for (const [edgeitems, separator] of product([1, 2], [',', ' | ', ''])) {
        yield [
          array('int8', [5, 4, 30]),
          30,
          null,
          null,
          separator,
          'x = ',
          { threshold: 5, edgeitems, suffix: ';;', legacy: false },
        ];
      }
      const formatter = python({ int: (x) => `<${x}>` }, "{'int': lambda x: f'<{x}>'}");
      for (const dtype of ['int8', 'float32']) yield [array(dtype, [30]), { formatter }];
      for (const bad of [
        { sign: '*' },
        { floatmode: 'x' },
        { precision: 1.5 },
        { precision: -1 },
        { threshold: NaN },
      ])
        yield [array('float64', [2]), bad];
    },
  },
  set_printoptions: {
    oracle: 'references.format_with_options',
    call: optionsSet(() => np.array_repr(SAMPLE)),
    *cases() {
      yield [3, 5, 2, 20, true, 'NA', 'Infinity', null, '+', 'fixed', { legacy: false }];
      yield [{ precision: 2 }];
      yield [{ override_repr: python((a) => `${a.size} items`, "lambda a: f'{a.size} items'") }];
    },
  },
  get_printoptions: () => [[]],
};
