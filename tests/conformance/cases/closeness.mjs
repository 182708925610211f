import { array, DTYPES, FLOATS, layouts, product, sweep, vector } from '../harness/operands.mjs';

const makeNearOnes = (dtype, shape) => array(dtype, shape, { low: 1, high: 1.00003 });

function* pairs() {
  yield* sweep({ count: 2, values: 'small', lengths: [0, 1, 2, 33] });
  for (const types of product(DTYPES, DTYPES)) {
    yield types.map((dtype) => vector(dtype, [0, 1, 1]));
    yield types.map((dtype) => array(dtype, [37]));
  }
  for (const a of DTYPES.flatMap((dtype) => layouts(dtype, [40, 30]))) yield [a, a];
  // One difference, at each boundary of the blocks that the comparison scans.
  for (const index of [0, 255, 256, 767, 768, 2999]) {
    const zeros = Array(3000).fill(0);
    yield [vector('float32', zeros), vector('float32', zeros.with(index, 1))];
  }
  for (const [dtype, number] of product(DTYPES, [1, 1.000001, 300, Infinity])) {
    yield [vector(dtype, [1, 1]), number];
    yield [number, vector(dtype, [1, 1])];
  }
  yield [vector('int8', [1, 2]).broadcast([3, 2]), vector('int8', [1, 2])];
  yield [array('int8', [3]), array('int8', [2])];
  yield [1.5, 1.5];
}

function* withNans(...rest) {
  for (const [dtype, equalNan] of product([...FLOATS, 'complex64', 'int8'], [true, false])) {
    const a = array(dtype, [100], 'nans');
    yield [a, a.get(':'), ...rest, equalNan];
    yield [a, array(dtype, [100], 'nans'), ...rest, equalNan];
  }
}

function* closePairs() {
  yield* pairs();
  yield* withNans(1e-5, 1e-8);
  for (const [first, second] of product(FLOATS, FLOATS)) {
    yield [makeNearOnes(first, [500]), makeNearOnes(second, [500])];
    yield [makeNearOnes(first, [500]), 1.00001];
    yield [array(first, [500]), array(second, [500]), 0.5, 2];
    yield [
      makeNearOnes(first, [50]),
      makeNearOnes(second, [50]),
      array('float64', [2, 1], { low: 0, high: 1e-4 }),
    ];
    yield [
      makeNearOnes(first, [50]),
      makeNearOnes(second, [50]),
      { atol: array('float32', [50], 'finite') },
    ];
  }
}

// Python's bool has no shape and dtype to compare with those of a spec.
const makePredicateEntry = (name, cases) => ({
  cases,
  oracle: `lambda *a, **k: np.bool_(np.${name}(*a, **k))`,
});

export default {
  // NumPy's layout here is that of a temporary.
  isclose: { cases: closePairs, strides: false },
  allclose: makePredicateEntry('allclose', closePairs),
  array_equal: makePredicateEntry('array_equal', function* () {
    yield* pairs();
    yield* withNans();
    yield [[[1], [2, 3]], array('int8', [2])];
  }),
  array_equiv: makePredicateEntry('array_equiv', pairs),
};
