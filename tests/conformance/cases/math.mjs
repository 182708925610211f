// tests/js/accuracy.test.mjs holds the real functions to tighter bounds. Here the tolerance also
// has to cover NumPy's own error, which is up to 4 ULP.
import * as np from 'numlane';
import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  INTEGERS,
  layouts,
  product,
  REALS,
  sweep,
  vector,
} from '../harness/operands.mjs';
import { ufunc } from '../harness/ufuncs.mjs';

const NOT_COMPLEX = ['bool', ...REALS];
const ELEMENTARY =
  'exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh'.split(
    ' ',
  );
const makeEntries = (names, make) =>
  Object.fromEntries(names.flatMap((name) => Object.entries(make(name))));

/** NumPy's answer when it too computes complex64 through complex128. */
const getComplex128Oracle = (name) =>
  `lambda *a: np.${name}(*[np.asarray(x, 'D') for x in a]).astype(np.result_type(*a))`;

const EDGES = [
  0,
  1e-320,
  1e-200,
  1e-40,
  1e-9,
  0.5,
  1,
  2,
  89,
  710,
  1e30,
  1e200,
  1.7e308,
  Infinity,
].flatMap((x) => [x, -x]);
const CORNERS = [...product([...EDGES, NaN], [...EDGES, NaN])].map(
  (parts) => new np.Complex(...parts),
);

/** Complex powers magnify the rounding of the logarithm, so they have entries of their own. */
function realPowers(name, options) {
  const entry = ufunc(name, { dtypes: NOT_COMPLEX, ulps: 2, ...options });
  const isReal = (args) => !args.some((argument) => argument instanceof np.Complex);
  return { ...entry, cases: () => [...entry.cases()].filter(isReal) };
}

function* complexOperands() {
  yield* sweep({ dtypes: COMPLEXES, lengths: [0, 1, 4000], shapes: [[5, 7]] });
  for (const dtype of COMPLEXES) yield* [[array(dtype, [500], 'small')], [vector(dtype, CORNERS)]];
}

function* scalarExponents() {
  for (const [dtype, exponent] of product(FLOATS, [2, 0.5, -1, 3, 4, 1, 0, -2, 5, 2.2]))
    yield [array(dtype, [300]), exponent];
}

function* integerPowers() {
  const exponents = (dtype, shape) => array(dtype, shape, { low: 0, high: 70 });
  for (const [dtype, length] of product(INTEGERS, [0, 1, 15, 65, 1025])) {
    yield [array(dtype, [length]), exponents(dtype, [length])];
    yield [3n, exponents(dtype, [length])];
    for (const exponent of [0n, 1n, 2n, 3n, 13n, 127n, -1n])
      yield [array(dtype, [length]), exponent];
  }
  const signs = array('int8', [40], 'small');
  const out = array('int32', [40]);
  for (const where of [true, false, array('bool', [40])])
    yield [array('int32', [40]), signs, { out, where }];
}

/** Where power's exponents are 'small', results neither overflow nor magnify rounding much. */
function* complexPowers() {
  for (const dtype of COMPLEXES) {
    yield [array(dtype, [900], 'small'), array(dtype, [900], 'small')];
    yield [array('float32', [50], 'small'), array(dtype, [50], 'small')];
    for (const exponent of [0, 1, 2, 3, 7, -1, -6, 0.5, new np.Complex(0, 1)])
      yield [array(dtype, [300], 'finite'), exponent];
  }
}

function* anyInput() {
  yield* sweep({ lengths: [0, 1, 37], shapes: [[], [5, 7]], values: 'small' });
  yield* [[0], [0.25], [[1, 2.5]], [true]];
}

export default {
  sqrt: ufunc('sqrt', { dtypes: NOT_COMPLEX }),
  ...makeEntries([...ELEMENTARY, 'cbrt', 'arctan2', 'hypot'], (name) => ({
    [name]: ufunc(name, { dtypes: NOT_COMPLEX, ulps: 4 }),
  })),
  ...makeEntries(['logaddexp', 'logaddexp2'], (name) => ({
    [name]: ufunc(name, { dtypes: NOT_COMPLEX, ulps: 2, scale: 1 }),
  })),
  ...makeEntries([...ELEMENTARY, 'sqrt'], (name) => ({
    [`${name} complex`]: {
      cases: complexOperands,
      oracle: getComplex128Oracle(name),
      ulps: 4,
      strides: false,
    },
  })),
  // NumPy rounds 1 + z first, so its error is relative to 1.
  'log1p complex': {
    cases: complexOperands,
    oracle: getComplex128Oracle('log1p'),
    ulps: 4,
    scale: 1,
    strides: false,
  },

  power: realPowers('power', { isFloatBeside: () => true, needsValues: true }),
  'power of reals and a complex number': {
    *cases() {
      for (const dtype of NOT_COMPLEX) {
        yield [array(dtype, [19], 'small'), new np.Complex(1, -2)];
        yield [new np.Complex(1, -2), array(dtype, [19], 'small')];
      }
    },
    ulps: 16,
  },
  'power with one exponent': { cases: scalarExponents, ulps: 2 },
  'power of integers': { cases: integerPowers, needsValues: true },
  'power complex': { cases: complexPowers, oracle: getComplex128Oracle('power'), ulps: 16 },
  'power complex at the edges': {
    cases: () => product([vector('complex128', CORNERS)], [0, 1, 2, 3]),
  },
  float_power: realPowers('float_power'),
  'float_power complex': { cases: complexPowers, ulps: 16 },

  sinc: { cases: anyInput, ulps: 4 },
  'sinc of floats': { cases: () => sweep({ dtypes: FLOATS, shapes: [] }), ulps: 4 },
  i0: { cases: anyInput, ulps: 8, strides: false },
  'i0 of float64': { cases: () => sweep({ dtypes: ['float64'], shapes: [] }), ulps: 12 },
  angle: {
    *cases() {
      yield* anyInput();
      for (const [dtype, deg] of product(DTYPES, [false, true]))
        for (const z of layouts(dtype, [9, 7])) yield [z, deg];
    },
    ulps: 4,
  },
};
