// Sums are compared to the bit: their additions are meant to come in NumPy's order.
import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  floats,
  layouts,
  product,
  REALS,
  sweep,
  vector,
} from '../harness/operands.mjs';

const NEAR_ONE = { low: 0.5, high: 1.6 };
const LENGTHS = [0, 1, 2, 7, 8, 17, 65, 130, 250, 1025];
const AXES = [null, 0, 1];

/** Arrays with axes, on each path of the driver. `deep` adds the long and the unusual ones. */
function* shapes({ dtypes = DTYPES, values, deep = [], several = true }) {
  yield* sweep({ dtypes, values, lengths: LENGTHS, shapes: [[]] });
  for (const [dtype, shape, axis] of product(
    dtypes,
    [
      [300, 3],
      [35, 37],
    ],
    [0, 1],
  ))
    yield [array(dtype, shape, values), axis];
  const tuples = several ? [[0, 2], [1, 2], [1, 0], []] : [];
  for (const dtype of deep) {
    yield* product(layouts(dtype, [40, 5], values), AXES);
    yield* product(layouts(dtype, [4, 5, 9], values), [null, -3, 1, 2, ...tuples]);
    yield [array(dtype, [4, 5, 9], values).transpose([1, 2, 0]), 1];
    yield* product([array(dtype, [40_001], values).get('::2'), array(dtype, [70_001], values)]);
    yield* product(
      [array(dtype, [130, 132], values).get(':, 1:-1'), array(dtype, [2, 9000], values)],
      AXES,
    );
  }
  const defaultDType = dtypes.at(-1);
  for (const shape of [
    [0, 3],
    [3, 0],
    [0, 0],
    [1, 1],
  ])
    yield* product([array(defaultDType, shape, values)], [...AXES, 2]);
  yield* product([array(defaultDType, [], values)], [0, 1]);
  if (several)
    yield* product(
      [array(defaultDType, [2, 3], values)],
      [
        [0, 0],
        [0, -3],
      ],
    );
}

const small = (dtype = 'float64', shape = [6, 20]) => array(dtype, shape, 'small');

const KEYWORDS = {
  keepdims: () => product([small(), small().transpose()], AXES, [{ keepdims: true }]),
  *dtype() {
    for (const [from, dtype] of product(
      ['uint8', 'float32'],
      ['int32', 'int64', 'float16', 'float32', 'float64', 'complex128'],
    ))
      yield [small(from, [6, 5]), { axis: 1, dtype }];
  },
  *out() {
    for (const [from, to] of product(['int16', 'float32'], ['int64', 'float32', 'float64']))
      yield [small(from, [6, 5]), { axis: 0, out: array(to, [10]).get('::2') }];
    yield [small(), { axis: 0, out: array('float64', [6]) }];
  },
  *overlap() {
    const shared = small();
    yield [shared, { axis: 0, out: shared.get('1') }];
  },
  *initial() {
    for (const [dtype, initial] of product(['uint8', 'float64'], [2, 2.5, -1, NaN, null, [1, 2]])) {
      yield [small(dtype), { axis: 1, initial }];
      yield [small(dtype, [0]), { initial }];
    }
  },
  *where(more) {
    const masks = [array('bool', [6, 20]), array('bool', [20]), array('bool', [6, 1]), false];
    for (const [dtype, where, axis] of product(['int8', 'float64'], masks, AXES))
      yield [array(dtype, [6, 20], 'nans'), { axis, where, ...more }];
    for (const where of [masks[0], array('bool', [7]), array('int8', [20])])
      yield [small(), { where }];
  },
  *spread() {
    for (const [dtype, ddof] of product(['int16', 'float16', 'float32'], [1, 0.5, 6, 9]))
      yield [array(dtype, [6, 20], 'nans'), { axis: 0, ddof }];
    yield [small(), { correction: 1 }];
    yield [small(), { ddof: 1, correction: 1 }];
    yield [small(), { axis: 1, mean: small('float64', [6, 1]) }];
  },
};

function makeReductionEntry(keywords, { where, ...options } = {}) {
  return function* cases() {
    yield* shapes(options);
    for (const keyword of keywords.split(' ')) yield* KEYWORDS[keyword](where);
  };
}

const SUM = 'keepdims dtype out overlap initial where';
const EXTREME = 'keepdims out overlap initial where';
const MEAN = 'keepdims dtype out overlap where';
const REAL = ['bool', ...REALS];

// Which of two equal zeros NumPy returns depends on the processor's vector width.
const makeExtremumEntry = (values, deep) => ({
  cases: makeReductionEntry(EXTREME, { values, deep, where: { initial: 1 } }),
  signedZeros: false,
});

const makeArgExtremumEntry = (values, deep) =>
  function* cases() {
    yield* makeReductionEntry('keepdims', { values, deep, several: false })();
    for (const dtype of ['int64', 'int32', 'float64']) yield [small(), 0, array(dtype, [20])];
    yield [small(), 0, array('int64', [6])];
  };

function* scanCases(options) {
  yield* makeReductionEntry('dtype', { several: false, ...options })();
  for (const dtype of ['int32', 'float64']) yield [small(), 0, null, array(dtype, [6, 20])];
  const shared = small('float64', [50]);
  yield [shared.get(':-1'), { out: shared.get('1:') }];
  yield [small(), { out: array('float64', [6, 20]) }];
}

function* cumulative() {
  for (const [dtype, include_initial] of product(['bool', 'int8', 'float32'], [false, true])) {
    for (const shape of [[], [0], [9], [3, 4]]) yield [small(dtype, shape), { include_initial }];
    for (const [a, axis] of product(
      [small(dtype, [3, 4]), small(dtype, [3, 4]).transpose()],
      [0, -1, 2],
    ))
      yield [a, { axis, include_initial }];
    yield [small(dtype, [4]), { dtype: 'float64', include_initial }];
    yield [small(dtype, [4]), { out: array('float64', [5]), include_initial }];
  }
}

/** One value that differs, at each index that an early exit or a block could miss. */
function* singleOutlierCases(dtype, fillValue, outlier) {
  for (const index of [0, 127, 128, 511, 512, 1300, 1499])
    yield [
      vector(
        dtype,
        Array.from({ length: 1500 }, (_, i) => (i === index ? outlier : fillValue)),
      ),
    ];
}

const makeLogicalEntry = (fillValue, outlier) =>
  function* cases() {
    yield* makeReductionEntry('keepdims out where', { values: 'small', deep: ['bool'] })();
    for (const dtype of ['bool', 'float64']) yield* singleOutlierCases(dtype, fillValue, outlier);
  };

// NumPy's complex products use fused multiply-adds where the processor has them.
const complexProduct = (name) => ({
  [`${name} of complex`]: {
    cases: () =>
      product(
        COMPLEXES.map((dtype) => array(dtype, [4, 5], NEAR_ONE)),
        [0, 1],
      ),
    ulps: 4,
  },
});

export default {
  sum: makeReductionEntry(SUM, {
    values: 'finite',
    deep: ['uint8', 'int32', 'float32', 'float64', 'complex64'],
  }),
  'sum of edge values': () => sweep({ lengths: [1, 2, 3, 9, 40], shapes: [] }),
  *'sum of zeros and of limits'() {
    yield* product([vector('float64', [-0, -0])], [{}, { initial: null }, { initial: floats(-0) }]);
    for (const [dtype, low] of [
      ['uint8', 255],
      ['int8', -128],
      ['uint16', 65535],
      ['int16', -32768],
    ])
      yield* product([array(dtype, [50_000, 3], { low, high: low + 1 })], [null, 0]);
    yield [array('float32', [20_000], 'finite'), { dtype: 'float64' }];
  },
  prod: makeReductionEntry(SUM, { dtypes: REAL, values: NEAR_ONE, deep: ['float64'] }),
  'prod of edge values': () => sweep({ dtypes: REAL, lengths: [3, 9, 300], shapes: [] }),
  ...complexProduct('prod'),
  max: makeExtremumEntry('finite', ['uint8', 'float64']),
  min: makeExtremumEntry('edges', ['int64', 'float32']),
  'max of one NaN': () => singleOutlierCases('float64', 1, NaN),
  'max of two zeros': () => [[vector('float64', [0, -0])], [vector('float64', [-0, 0])]],
  ptp: makeReductionEntry('keepdims out', { values: 'finite' }),
  argmax: makeArgExtremumEntry('finite', ['uint8', 'float64']),
  argmin: makeArgExtremumEntry('edges', ['bool', 'int16', 'float32']),
  'argmax of one NaN': () => singleOutlierCases('float32', 1, NaN),
  'argmin of ties': () => shapes({ values: 'small', several: false }),
  any: makeLogicalEntry(0, 1),
  all: makeLogicalEntry(1, 0),
  count_nonzero: makeReductionEntry('keepdims', { values: 'small', deep: ['bool'] }),
  mean: makeReductionEntry(MEAN, { values: 'finite', deep: ['uint8', 'int64', 'float32'] }),
  var: makeReductionEntry(`${MEAN} spread`, { values: 'finite', deep: ['int16', 'float64'] }),
  std: makeReductionEntry(`${MEAN} spread`, {
    dtypes: ['uint8', 'complex64', ...FLOATS],
    values: 'finite',
  }),
  average: {
    *cases() {
      yield* makeReductionEntry('keepdims', { dtypes: ['int8', 'float32'], values: 'finite' })();
      const weights = (shape, dtype = 'float64') => array(dtype, shape, { low: 1, high: 5 });
      for (const [dtype, other, returned] of product(
        ['bool', 'int32', 'float32', 'complex128'],
        ['uint8', 'float32'],
        [false, true],
      )) {
        yield [small(dtype), null, weights([6, 20], other), returned];
        yield [small(dtype), 0, weights([6], other), returned];
        yield [small(dtype), 1, null, returned];
      }
      yield [small('float64', [2, 3, 4]), [2, 0], weights([4, 2]), { keepdims: true }];
      yield* product([small()], [null, 0], [weights([20])]);
      yield [small('float64', [2]), 0, vector('float64', [1, -1])];
    },
    needsValues: true,
  },
  cumsum: () => scanCases({ values: 'finite', deep: ['float64'] }),
  cumprod: () => scanCases({ dtypes: REAL }),
  ...complexProduct('cumprod'),
  cumulative_sum: cumulative,
  cumulative_prod: cumulative,
  nansum: makeReductionEntry(SUM, { values: 'nans', deep: ['float64'] }),
  nanprod: makeReductionEntry(SUM, { dtypes: ['int8', ...FLOATS], values: 'nans' }),
  nanmax: makeExtremumEntry('nans', ['float64']),
  nanmin: makeExtremumEntry('edges'),
  'nanmax of NaN and infinity': () =>
    product([array('float32', [3, 2], [NaN, NaN, -Infinity, NaN, 1, NaN])], AXES),
  nanargmax: { cases: makeArgExtremumEntry('nans'), needsValues: true },
  nanargmin: { cases: makeArgExtremumEntry('edges'), needsValues: true },
  nanmean: makeReductionEntry(MEAN, { values: 'nans', deep: ['float32'] }),
  nanvar: makeReductionEntry(`${MEAN} spread`, {
    dtypes: ['int8', ...FLOATS],
    values: 'nans',
    deep: ['float64'],
  }),
  nanstd: makeReductionEntry(`${MEAN} spread`, { dtypes: FLOATS, values: 'nans' }),
  // As with products, NumPy squares these with fused multiply-adds.
  'nanvar of complex': {
    cases: () =>
      product(
        COMPLEXES.map((dtype) => array(dtype, [9, 20], 'nans')),
        AXES,
        [{}, { ddof: 1 }],
      ),
    ulps: 2,
  },
  nancumsum: () => scanCases({ dtypes: ['int8', 'complex64', ...FLOATS], values: 'nans' }),
  nancumprod: () => scanCases({ dtypes: FLOATS, values: 'nans' }),
  *diff() {
    yield* sweep({ lengths: [0, 1, 2, 37], shapes: [[]] });
    yield* product(layouts('float32', [5, 7]), [0, 1, 3], [0, -1]);
    yield* product([small('int8', [4, 3])], [-1, 3, 4, 9], [0, 2]);
    for (const [dtype, end] of product(
      ['bool', 'uint8', 'float32'],
      [0, 0.5, true, small('int16', [2, 3]), small('int16', [3])],
    )) {
      yield [small(dtype, [4, 3]), { axis: 0, prepend: end }];
      yield [small(dtype, [4, 3]), 2, 0, end, end];
    }
  },
  ...Object.fromEntries(
    'sum prod min max argmin argmax all any mean std var cumsum cumprod'
      .split(' ')
      .map((name) => [`NDArray.${name}`, () => product([small('int16', [3, 4])], AXES)]),
  ),
};
