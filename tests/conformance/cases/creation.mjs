import * as np from 'numlane';
import {
  array,
  DTYPES,
  floats,
  layouts,
  product,
  python,
  vector,
  WIDTHS,
} from '../harness/operands.mjs';

const ORDERS = ['C', 'F', 'A', 'K'];
const cubes = () => [
  ...layouts('int16', [3, 4, 2]),
  array('int16', [3, 4, 2]).transpose([1, 2, 0]),
];
const positive = (dtype, shape) => array(dtype, shape, { low: 1, high: 9 });

function* likeCases(...between) {
  for (const [a, order] of product(cubes(), ORDERS)) yield [a, ...between, null, order];
  for (const dtype of DTYPES) {
    yield [array(dtype, [5]), ...between];
    yield [array('int8', []), ...between, dtype];
  }
  for (const [a, shape] of product(cubes(), [5, [2, 3, 4], [2, 0], [-1]]))
    yield [a, ...between, { shape }];
}

const contiguous = () =>
  product([...cubes(), array('int8', []), floats([1, 2])], [null, 'float32']);

function* diagonals() {
  yield* product([0, 1, 4, 19], [null, 0, 3, 7], [0, 1, -2, 5, -30]);
  yield* product([3], [4], [1], DTYPES);
  yield* product([-1, 2], [-1, 2]);
}

function* triangles() {
  for (const dtype of WIDTHS)
    yield* product(
      [array(dtype, [9, 70]), array(dtype, [4]), array(dtype, [2, 3, 4])],
      [0, 2, -1, 99, -99],
    );
  yield* product([...layouts('int32', [4, 5]), array('bool', [0, 3]), array('int8', [])]);
}

export default {
  empty_like: { values: false, cases: () => likeCases() },
  zeros_like: () => likeCases(),
  ones_like: () => likeCases(),
  *full_like() {
    yield* likeCases(7);
    yield* product(
      [array('uint8', [2, 3]), array('float32', [2, 3])],
      [2.5, 300, -1, true, [1, 2, 3], array('int8', [2])],
    );
  },
  ascontiguousarray: contiguous,
  asfortranarray: contiguous,
  asarray_chkfinite: {
    needsValues: true,
    *cases() {
      yield* product(cubes(), [null, 'float32'], [null, 'F']);
      for (const dtype of DTYPES) yield* product([array(dtype, [99]), array(dtype, [9], 'small')]);
      yield* product([[0.5, NaN], [Infinity], [1e300]], [null, 'float32']);
    },
  },

  *linspace() {
    yield* product(
      [0, -2.5, 1e300],
      [1, -2.5, Infinity],
      [0, 1, 2, 9, 50, -1],
      [true, false],
      [true, false],
    );
    yield* product([0], [5e-324, 1], [7, 1001]);
    yield* product([0.5], [100], [12], [true], [false], DTYPES);
    yield [-7, 3, 9, { dtype: 'int16' }];
    for (const dtype of DTYPES) {
      yield [positive(dtype, [3]), 20, 6, true, true];
      yield [positive(dtype, []), positive('float32', []), 5, false, true];
    }
    for (const [a, axis] of product(layouts('float64', [2, 3], 'small'), [0, 1, -1, 3]))
      yield [a, array('int8', [3], 'small'), 4, { axis }];
    yield [0, new np.Complex(1, 2), 4];
    yield [0, 1, 2.5];
  },
  // The last digits of power and log10 are the math library's own.
  logspace: {
    ulps: 2,
    *cases() {
      yield* product([0, -1.5], [3], [0, 1, 7, 50], [true, false], [10, 2, 0.5], [null, 'float32']);
      yield* product(
        [positive('float32', [2])],
        [3],
        [4],
        [true],
        [2, positive('float64', [3, 1]), positive('float32', [2])],
        [null],
        [0, 1, -1],
      );
    },
  },
  geomspace: {
    // An error of 1 ULP in an exponent near 3 is one of 7 in the power.
    ulps: 16,
    needsValues: true,
    *cases() {
      yield* product([1, 0.3, 0], [1000, 2.5], [0, 1, 2, 9], [true, false], [null, 'float32']);
      yield [-1000, -1, 4];
      yield [new np.Complex(0, 1), new np.Complex(-3, 4), 5];
      yield* product(
        [positive('float32', [2]), positive('uint8', [2])],
        [positive('float32', [3, 1])],
        [4],
        [true],
        [null],
        [0, -1],
      );
    },
  },

  *eye() {
    yield* diagonals();
    yield* product([3], [4], [1], ['int8'], ORDERS);
  },
  identity: () => product([0, 1, 5, -1], [null, ...WIDTHS]),
  tri: diagonals,
  tril: { strides: false, cases: triangles },
  triu: { strides: false, cases: triangles },
  diag: () =>
    product(
      [
        ...layouts('int16', [4]),
        ...layouts('float64', [3, 5]),
        array('bool', [0]),
        array('int8', []),
        array('int8', [1, 1, 1]),
      ],
      [0, 1, -2, 7],
    ),
  diagflat: () =>
    product(
      [...layouts('int16', [2, 3]), ...WIDTHS.map((dtype) => array(dtype, [])), array('int8', [0])],
      [0, 2, -1],
    ),
  *vander() {
    for (const dtype of DTYPES)
      yield* product([array(dtype, [5], 'small')], [null, 0, 1, 2, 7], [false, true]);
    yield* product(
      [
        ...layouts('float64', [33], 'finite'),
        array('int64', [9]),
        array('int8', [0]),
        array('int8', [2, 2]),
      ],
      [4, -1],
    );
  },

  *meshgrid() {
    const [x, y, z] = [
      array('float32', [40]),
      array('int8', [3]).get('::-1'),
      array('int64', [2, 2]),
    ];
    for (const [xi, copy, sparse, indexing] of product(
      [[], [x], [x, y], [y, z, x], [x, 2], [x, array('bool', [0])]],
      [true, false],
      [true, false],
      ['xy', 'ij'],
    ))
      yield [...xi, { copy, sparse, indexing }];
    yield [x, { indexing: 'yx' }];
  },
  indices: () =>
    product([[], [4], [3, 50], [2, 0, 3], [2, 3, 4]], ['int64', 'uint8', 'float32'], [false, true]),

  fromfunction: () =>
    product(
      [python((i, j) => np.subtract(i, j), 'lambda i, j: i - j')],
      [
        [3, 4],
        [0, 2],
      ],
      [{}, { dtype: 'int16' }],
    ),
  *fromiter() {
    yield* product(
      [[1, 2, 3], [], [0.5, 300, 1, 2, 3]],
      ['uint8', 'float32', 'bool'],
      [-1, 0, 2, 4],
    );
    yield* product([[[1, 2]], 5], ['int8']);
  },
  apply_along_axis: {
    needsValues: true,
    *cases() {
      const functions = [
        python((line) => line.get(0), 'lambda line: line[0]'),
        python((line) => line.get('::-1'), 'lambda line: line[::-1]'),
        python((line) => np.stack([line, line]), 'lambda line: np.stack([line, line])'),
      ];
      yield* product(
        functions,
        [0, -1],
        [...layouts('float64', [2, 3, 4]), vector('float64', [1, 2])],
      );
      yield [python((line, k) => np.roll(line, k), 'np.roll'), 1, array('int8', [2, 3, 4]), 2];
      yield [functions[0], 0, array('float64', [2, 0])];
      yield [functions[0], 2, array('float64', [2, 2])];
    },
  },
  apply_over_axes: () =>
    product(
      [
        python((a, axis) => np.flip(a, axis), 'np.flip'),
        python(
          (a, axis) => np.unstack(a, { axis })[0],
          'lambda a, axis: np.unstack(a, axis=axis)[0]',
        ),
        python((a) => a.ravel(), 'lambda a, axis: a.ravel()'),
      ],
      [array('int16', [2, 3, 4])],
      [0, [0, -1], []],
    ),
};
