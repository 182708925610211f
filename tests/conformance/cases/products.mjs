import { array, COMPLEXES, DTYPES, layouts, lists, product, python } from '../harness/operands.mjs';

// Sums of small whole numbers are exact in any order, so no tolerance is needed.
const small = (dtype, shape) => array(dtype, shape, 'small');
const makeExactEntry = (cases) => ({ cases, signedZeros: false });
const KERNEL_DTYPES = ['float32', 'float64', 'int32', 'int64', 'complex128'];

function* pairs(shapePairs, dtypes = ['int16', 'float64', 'complex64']) {
  for (const [dtype, shapes] of product(dtypes, shapePairs))
    yield shapes.map((shape) => small(dtype, shape));
}

function* everyDType(...shapes) {
  for (const types of product(DTYPES, DTYPES))
    yield types.map((dtype, i) => small(dtype, shapes[i]));
}

function* keywords(shapeA, shapeB, shapeOut, axes) {
  const operands = () => [small('int16', shapeA), small('float32', shapeB)];
  for (const [dtype, casting] of product(['int8', 'float64'], ['same_kind', 'unsafe'])) {
    yield [...operands(), { dtype, casting, order: 'C' }];
    yield [...operands(), array(dtype, shapeOut), { casting }];
  }
  yield [
    ...operands(),
    {
      axes: lists(
        axes.map((entry) => python(entry, `(${entry.map((axis) => `${axis},`).join('')})`)),
      ),
      order: 'C',
    },
  ];
  yield [...operands(), { axis: 0, keepdims: true }];
}

const MIXED_SHAPES = [
  [[], []],
  [[], [3]],
  [[3], [3]],
  [[2, 3], [3]],
  [[3], [3, 2]],
  [
    [2, 3],
    [4, 3],
  ],
  [
    [2, 4, 3],
    [3, 5],
  ],
  [
    [2, 3],
    [5, 3, 2],
  ],
  [[3], [4]],
  [[0], [0]],
  [
    [2, 0],
    [0, 3],
  ],
];

function* einsums() {
  const cases = {
    'ij,jk->ik': [
      [4, 3],
      [3, 5],
    ],
    'ij,jk': [
      [4, 3],
      [3, 5],
    ],
    ii: [[3, 3]],
    'ii->i': [[3, 3]],
    ji: [[2, 3]],
    'ij->': [[2, 3]],
    'ij -> j': [[2, 3]],
    'i,i': [[9], [9]],
    'i,j': [[2], [3]],
    ',ij': [[], [2, 2]],
    'bij,bjk->bki': [
      [2, 3, 4],
      [2, 4, 5],
    ],
    'ij,ij->i': [
      [20, 3],
      [20, 3],
    ],
    '...ij,...jk': [
      [2, 1, 3, 4],
      [5, 4, 2],
    ],
    'i...i': [[3, 2, 3]],
    'a...,...a->...': [
      [3, 2],
      [1, 3],
    ],
    'ij,jk,kl,l->i': [[2, 3], [3, 4], [4, 5], [5]],
    'iij,jkk,Z->Zj': [[2, 2, 3], [3, 4, 4], [2]],
    'ij,ij': [
      [1, 3],
      [4, 1],
    ],
    'ik,kj': [
      [2, 0],
      [0, 3],
    ],
    'abc,cd,bd->a': [
      [2, 3, 4],
      [4, 5],
      [3, 5],
    ],
    'i,i->i': [[2], [3]],
    'ij->k': [[2, 2]],
    'ij->ii': [[2, 2]],
    ijk: [[2, 2]],
    i: [[2, 2]],
    'i,j->': [[2]],
    'i.j': [[2, 2]],
    '...i->i': [[2, 2]],
    jj: [[2, 3]],
  };
  for (const [dtype, [text, shapes]] of product(
    ['bool', 'int8', 'float32', 'complex128'],
    Object.entries(cases),
  )) {
    yield [text, ...shapes.map((shape) => small(dtype, shape))];
  }
  const [a, b] = [small('int16', [2, 3]), small('float32', [3, 4])];
  yield [a, [0, 1], b, [1, 2]];
  yield [a, [python('...', '...'), 1], b, [1, 30], [30, python('...', '...')]];
  yield [a, [0, 52]];
  for (const more of [
    { dtype: 'float64' },
    { dtype: 'int8' },
    { dtype: 'int8', casting: 'unsafe' },
    { out: array('float64', [2, 4]) },
    { order: 'F' },
    { optimize: true },
  ]) {
    yield ['ij,jk', a, b, more];
  }
}

export default {
  matmul: makeExactEntry(function* () {
    yield* everyDType([3, 5], [5, 2]);
    yield* pairs([
      ...MIXED_SHAPES,
      [
        [2, 1, 3, 4],
        [5, 4, 2],
      ],
      [
        [2, 3, 3],
        [3, 3, 3],
      ],
      [
        [0, 2, 2],
        [2, 2],
      ],
    ]);
    for (const [dtype, m, k, n] of product(
      KERNEL_DTYPES,
      [1, 3, 4, 9],
      [1, 2, 7, 33],
      [1, 2, 5, 8, 17],
    ))
      yield [small(dtype, [m, k]), small(dtype, [k, n])];
    yield* pairs(
      [
        [
          [21, 520],
          [520, 270],
        ],
        [[9000], [9000]],
      ],
      KERNEL_DTYPES,
    );
    for (const [dtype, [m, k, n]] of product(
      ['float32', 'int64'],
      [
        [19, 11, 13],
        [18, 23, 1],
        [1, 23, 18],
      ],
    )) {
      yield* product(layouts(dtype, [m, k], 'small'), layouts(dtype, [k, n], 'small'));
    }
    yield [small('float64', [300, 35]).transpose(), small('float64', [140, 300]).transpose()];
    for (const dtype of ['int8', 'uint16', 'int32', 'uint64'])
      yield [array(dtype, [5, 40]), array(dtype, [40, 9])];
    yield* keywords(
      [3, 3],
      [3, 3],
      [3, 3],
      [
        [1, 0],
        [0, 1],
        [0, 1],
      ],
    );
    const square = small('float64', [9, 9]);
    yield [square, square, square];
  }),
  'matmul with infinities': {
    ulps: 4,
    *cases() {
      const infinite = (shape) =>
        array(
          'float64',
          shape,
          Array.from({ length: shape[0] * shape[1] }, (_, i) =>
            i === 4 ? Infinity : i === 9 ? NaN : i + 1,
          ),
        );
      for (const [m, k, n] of [
        [5, 3, 1],
        [5, 3, 5],
        [1, 3, 5],
      ])
        yield [infinite([m, k]), infinite([k, n])];
    },
  },
  matvec: makeExactEntry(function* () {
    yield* pairs([
      [[2, 3], [3]],
      [
        [5, 2, 3],
        [5, 3],
      ],
      [
        [2, 3],
        [4, 3],
      ],
      [[3], [3]],
    ]);
    yield* keywords([3, 3], [3], [3], [[1, 0], [0], [0]]);
  }),
  vecmat: makeExactEntry(function* () {
    yield* pairs([
      [[3], [3, 2]],
      [
        [5, 3],
        [5, 3, 2],
      ],
      [[3], [3]],
    ]);
    yield* keywords([3], [3, 3], [3], [[0], [1, 0], [0]]);
  }),
  vecdot: makeExactEntry(function* () {
    yield* pairs([
      [[3], [3]],
      [[5, 3], [3]],
      [
        [4, 1, 35],
        [2, 35],
      ],
      [[], [3]],
      [[2], [3]],
    ]);
    yield* keywords([3, 3], [3, 3], [3], [[0], [1], []]);
  }),
  dot: makeExactEntry(function* () {
    yield* everyDType([4], [4]);
    yield* pairs(MIXED_SHAPES);
    for (const out of [
      array('float64', [2, 2]),
      array('float32', [2, 2]),
      array('float64', [2, 2]).transpose(),
    ]) {
      yield [small('float64', [2, 3]), small('float64', [3, 2]), out];
    }
  }),
  vdot: makeExactEntry(() =>
    pairs([
      ...MIXED_SHAPES,
      [
        [2, 3],
        [3, 2],
      ],
    ]),
  ),
  inner: makeExactEntry(() => pairs(MIXED_SHAPES)),
  outer: makeExactEntry(function* () {
    yield* pairs(MIXED_SHAPES);
    yield [small('int8', [2]), small('int8', [3]), array('float64', [2, 3])];
  }),
  kron: makeExactEntry(() => pairs(MIXED_SHAPES)),
  tensordot: makeExactEntry(function* () {
    const operands = [small('int32', [3, 4, 5]), small('float32', [4, 5, 3])];
    for (const axes of [
      0,
      1,
      2,
      4,
      [0, 2],
      [
        [1, 0],
        [0, -1],
      ],
      [[1], [0, 1]],
      [[], []],
      [[3], [0]],
    ])
      yield [...operands, axes];
  }),
  cross: makeExactEntry(function* () {
    yield* pairs(
      [
        [[3], [3]],
        [[50, 3], [3]],
        [
          [4, 1, 3],
          [5, 3],
        ],
        [[2], [2]],
        [[0, 3], [3]],
      ],
      ['int8', 'float16', 'float32', 'float64', ...COMPLEXES],
    );
    yield* product(layouts('float64', [7, 3], 'finite'), [array('float32', [7, 3], 'finite')]);
    yield [small('float64', [3, 4]), small('float64', [4, 3]), 0, 1, 0];
    yield [small('float64', [3, 4]), small('float64', [3, 4]), { axis: 0 }];
  }),
  einsum: { ...makeExactEntry(einsums), strides: false },

  'linalg.matmul': makeExactEntry(() => pairs(MIXED_SHAPES)),
  'linalg.outer': makeExactEntry(() => pairs(MIXED_SHAPES)),
  'linalg.vecdot': makeExactEntry(() =>
    [
      ...pairs([
        [
          [3, 4],
          [3, 4],
        ],
      ]),
    ].flatMap((args) => [args, [...args, { axis: 0 }]]),
  ),
  'linalg.cross': makeExactEntry(() =>
    [
      ...pairs([
        [
          [3, 3],
          [3, 3],
        ],
      ]),
    ].flatMap((args) => [args, [...args, { axis: 0 }]]),
  ),
  'linalg.tensordot': makeExactEntry(() =>
    [
      ...pairs([
        [
          [3, 3],
          [3, 3],
        ],
      ]),
    ].flatMap((args) => [args, [...args, { axes: 1 }]]),
  ),
  'linalg.multi_dot': makeExactEntry(function* () {
    for (const shapes of [
      [[2, 3]],
      [[2, 3], [3]],
      [[3], [3, 9], [9, 2], [2, 7], [7]],
      [[4, 3], [3, 9], [9]],
      [[2, 2], [2], [2, 2]],
    ]) {
      yield [shapes.map((shape) => small('int32', shape))];
    }
    yield [
      [small('float64', [2, 3]), small('float64', [3, 3]), small('float64', [3, 2])],
      { out: array('float64', [2, 2]) },
    ];
  }),
  'linalg.matrix_power of integers': makeExactEntry(() =>
    product(
      [small('int64', [3, 3]), small('int8', [2, 2, 2]), small('int8', [2, 3])],
      [0, 1, 2, 3, 13],
    ),
  ),
  'linalg.diagonal': () =>
    product([small('int8', [2, 3, 4]), small('int8', [3])], [{ offset: 0 }, { offset: -1 }]),
  'linalg.trace': () =>
    product(
      [small('int8', [2, 3, 4]), small('float32', [3, 3])],
      [{ offset: 1 }, { dtype: 'float64' }],
    ),
  'linalg.matrix_transpose': () => product([small('int8', [2, 3, 4]), small('int8', [3])]),
};
