import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  floats,
  INTEGERS,
  layouts,
  lists,
  product,
  REALS,
  sweep,
  vector,
} from '../harness/operands.mjs';

const METHODS =
  `inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen
  weibull linear median_unbiased normal_unbiased lower higher midpoint nearest`.split(/\s+/);
const ESTIMATORS = ['auto', 'fd', 'doane', 'scott', 'stone', 'rice', 'sturges', 'sqrt'];
const AXES = [0, 1, -1, null, [0, 2], [2, 1], [], 3, [1, 1]];
const LENGTHS = [0, 1, 2, 3, 8, 9, 32, 33, 100, 1501];
const POSITIVE = { low: 1, high: 9 };

// Which of two equal zeros a selection finds, and the layout of its result, are incidental.
const selection = { strides: false, signedZeros: false, needsValues: true };

function* medianCases(values) {
  yield* sweep({ dtypes: ['bool', ...REALS], lengths: LENGTHS, values });
  yield* sweep({ lengths: LENGTHS.slice(1), shapes: [], values: 'finite' });
  for (const [dtype, axis, keepdims] of product(['uint8', 'float32'], AXES, [false, true])) {
    for (const a of layouts(dtype, [4, 3, 5], 'nans')) yield [a, { axis, keepdims }];
  }
  for (const [dtype, axis] of product(DTYPES, [0, 1]))
    yield [array(dtype, [6, 45], 'finite'), axis];
  yield* product([array('float64', [0, 3]), array('int8', [3, 0])], [0, 1]);
  for (const dtype of COMPLEXES) yield [vector(dtype, [3, NaN, 1, 2])];
  yield [array('float64', [3, 700], 'nans'), 1];
  yield [array('float64', [2, 2], [NaN, NaN, 1, NaN]), 1];
  const a = array('float64', [4, 5], 'finite');
  yield [a, 0, array('float64', [10]).get('::2')];
  yield [a, 0, array('float64', [1, 5]), false, true];
  yield [a, 0, array('float64', [4])];
}

function* quantileCases(maxQuantile, values) {
  const scaled = (q) =>
    floats(Array.isArray(q) ? q.map((each) => each * maxQuantile) : q * maxQuantile);
  const spread = scaled([0, 0.1, 0.25, 1 / 3, 0.5, 0.625, 0.75, 0.999, 1]);
  for (const [a] of sweep({ lengths: LENGTHS, shapes: [[], [5, 7]], values }))
    yield [a, scaled(0.3)];
  for (const [method, dtype, n] of product(
    METHODS,
    ['bool', 'int8', 'uint64', ...FLOATS],
    [1, 4, 5, 100],
  )) {
    const a = array(dtype, [n], 'finite');
    yield [a, spread, { method }];
    yield [a, scaled(0.7), { method }];
  }
  for (const [method, dtype] of product(METHODS, FLOATS)) {
    const q = array(dtype, [30], { low: 0, high: maxQuantile });
    yield [array('float32', [77], 'finite'), q, { method }];
  }
  const some = maxQuantile === 1 || values === 'edges' ? 'finite' : 'nans';
  for (const [axis, keepdims, q] of product(AXES, [false, true], [0.5, [0.2, 0.9]])) {
    for (const a of layouts('float64', [4, 3, 5], some)) yield [a, scaled(q), { axis, keepdims }];
  }
  const a = array('float64', [4, 5], 'finite');
  yield* product([a], [-0.1, 1.01, NaN, []].map(scaled));
  yield [a, array('float64', [2, 3], { low: 0, high: maxQuantile }), 1];
  yield [a, array('float64', [1, 1, 1], [0])];
  yield [a, scaled(0.5), { method: 'cubic' }];
  yield [a, scaled([0.1, 0.5]), 0, array('float64', [2, 5]), false];
  yield [a, scaled(0.5), 0, array('float64', [4])];
  yield [array('int16', [9]), vector('int64', [0, 1])];
  yield* product([array('float64', [0, 3]), array('int8', [3, 0])], [scaled([0.5])], [0, 1]);

  const method = 'inverted_cdf';
  for (const [dtype, axis] of product(['bool', ...REALS], [null, 0, 1, [1, 0]])) {
    const weights = array('int16', [9, 40], { low: axis === 0 ? 1 : 0, high: 4 });
    yield [array(dtype, [9, 40], 'nans'), spread, { axis, method, weights }];
  }
  for (const [axis, weights] of [
    [1, array('float64', [5], POSITIVE)],
    [[1, 0], array('float32', [5, 4], POSITIVE)],
    [null, array('float64', [5], POSITIVE)],
    [0, array('float64', [5], POSITIVE)],
    [0, [1, -1, 1, 1]],
    [0, [0, 0, 0, 0]],
    [0, [0, NaN, 1, 1]],
  ]) {
    // NumPy's NaN-skipping forms do not broadcast weights.
    if (values === 'edges') yield [a, spread, { axis, method, weights }];
  }
  yield [a, scaled(0.5), { weights: array('float64', [4, 5], POSITIVE) }];
}

/** overwrite_input lets NumPy reorder its input, so it gets a copy. */
const makeOverwriteEntry = (name, ...args) => ({
  oracle: `lambda a, *args, **keywords: np.${name}(a.copy(), *args, **keywords)`,
  cases: () => [[array('float64', [50], 'finite'), ...args, { overwrite_input: true }]],
});

const EDGES = floats([-3, -1, 0, 0, 0.5, 4]);

function* histogramCases() {
  const dtypes = ['bool', ...REALS];
  yield* sweep({ dtypes, values: 'small', lengths: [0, 1, 2, 5, 100, 1500], shapes: [[], [5, 7]] });
  for (const dtype of dtypes) {
    const a = array(dtype, [1500], { low: -100, high: 100 });
    yield* product([a], [1, 7, 50], [null, [-20, 30], [0.1, 0.7], [5, 5]]);
    yield [a, 9, vector('float64', [-7.3, 11.1])];
    yield [a, 9, vector('float32', [-7.3, 11.1])];
    yield [array(dtype, [300]), 8, [-2, 2]];
    yield [array(dtype, [300]), EDGES];
    yield [array(dtype, [300], 'small'), vector(dtype, [0, 1, 3])];
  }
  const tenths = Array.from({ length: 101 }, (_, i) => i / 10);
  yield* product(
    FLOATS.map((dtype) => vector(dtype, tenths)),
    [10, 20, 100],
    [null, [0.3, 9.7]],
  );
  for (const [bins, dtype, n] of product(
    ESTIMATORS,
    ['uint8', 'int32', 'float32', 'float64'],
    [0, 1, 2, 27, 100, 1000],
  )) {
    yield [array(dtype, [n], { low: 0, high: 200 }), bins];
    if (n === 100) yield [array(dtype, [n], { low: 0, high: 200 }), bins, [20, 90]];
  }
  const a = array('float64', [20], 'finite');
  yield* product([a], [0, -1, 2.5, 'best', floats([2, 1]), [[1, 2]], floats([1]), floats([])]);
  yield* product([a], [4], [[2, 1], [0, Infinity], [NaN, 1], [1], [1, 2, 3]]);
  yield* product([vector('float64', [1, NaN]), vector('float64', [1, 1 + 2 ** -52])]);
  yield [a, 'auto', { weights: a }];
  yield [a, 3, { weights: array('float64', [19]) }];
}

function* gridOptions() {
  const edges = vector('float64', [-4, 0, 1, 4]);
  for (const bins of [3, [2, 5], [edges, 3], [edges, EDGES], [0, 2], [2.5, 2], [floats([2, 1]), 2]])
    yield { bins };
  yield {
    bins: 4,
    range: [
      [-1, 2],
      [0, 3],
    ],
  };
  yield { bins: 4, range: [null, [0, 3]] };
  yield { range: [[0, 1]] };
  yield { bins: [edges, 3], density: true };
  yield { bins: 3, weights: array('float32', [200], 'small') };
  yield { bins: 3, weights: array('float32', [7]) };
}

const binning = { needsValues: true, strides: false };

export default {
  median: { ...selection, cases: () => medianCases('edges') },
  nanmedian: { ...selection, cases: () => medianCases('nans') },
  quantile: { ...selection, cases: () => quantileCases(1, 'edges') },
  percentile: { ...selection, cases: () => quantileCases(100, 'edges') },
  nanquantile: { ...selection, cases: () => quantileCases(1, 'nans') },
  nanpercentile: { ...selection, cases: () => quantileCases(100, 'nans') },
  'median overwriting': makeOverwriteEntry('median'),
  'quantile overwriting': makeOverwriteEntry('quantile', 0.3),
  bincount: {
    oracle: 'lambda x, *args, **kw: np.bincount(references.convert_whole_floats(x), *args, **kw)',
    needsValues: true,
    *cases() {
      const values = { low: 0, high: 90 };
      yield* sweep({ values, lengths: [0, 1, 50, 3001], shapes: [[], [300], [2, 2]] });
      for (const [dtype, minlength] of product(INTEGERS, [0, 5, 100, 700, -1]))
        yield [array(dtype, [400], values), null, minlength];
      for (const dtype of DTYPES)
        yield [array('uint8', [300], values), array(dtype, [300], 'finite')];
      yield* product([[1, 1, 3], [], [-1], [1.5], vector('int8', [2, -1])]);
      yield [[1, 2], [1]];
      yield [vector('int8', []), vector('float64', []), 2];
    },
  },
  histogram: {
    ...binning,
    *cases() {
      yield* histogramCases();
      const a = array('float64', [4, 50], 'finite');
      for (const [dtype, bins] of product(DTYPES.slice(1), [6, EDGES]))
        yield [a, bins, { weights: array(dtype, [4, 50], 'small').get('::-1') }];
      for (const [dtype, bins] of product(REALS, [6, floats([-3, 0.5, 4])]))
        yield [array(dtype, [90], 'small'), bins, null, true];
      yield [a, 5, null, true, array('int32', [50, 4], POSITIVE).transpose()];
    },
  },
  histogram_bin_edges: { ...binning, cases: histogramCases },
  histogram2d: {
    ...binning,
    *cases() {
      yield* sweep({
        count: 2,
        dtypes: REALS,
        values: 'small',
        lengths: [0, 1, 203],
        shapes: [[9]],
      });
      const points = [array('float32', [200], 'small'), array('float64', [200], 'finite')];
      for (const options of gridOptions()) yield [...points, options];
      yield* product([points[0]], [points[1]], [EDGES, [3]]);
      yield [
        array('float64', [200]),
        array('float64', [200]),
        4,
        [
          [-1, 1],
          [0, 9],
        ],
      ];
      yield [array('int8', [3]), array('int8', [4])];
    },
  },
  histogramdd: {
    ...binning,
    *cases() {
      const shapes = [[9], [0, 2], [50, 1], [101, 3], [2, 2, 2]];
      for (const [a] of sweep({ dtypes: REALS, values: 'small', lengths: [], shapes }))
        yield [a, 3];
      for (const options of gridOptions()) yield [array('float64', [200, 2], 'small'), options];
      yield [lists([array('float64', [30], 'finite'), array('float64', [30], 'finite')]), [2, 3]];
      yield [array('float64', [9, 2], 'small'), [2, 3, 4]];
    },
  },
};
