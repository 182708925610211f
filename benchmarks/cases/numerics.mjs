// Products, decompositions, transforms and random streams.
import { random, square } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 2 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
  { title: 'the worst case', peer: 'ml-matrix', minRatio: 1 },
  { title: 'the worst case', peer: 'fft.js', minRatio: 1 },
];

const signed = (dtype, shape) => random(dtype, shape, -1, 1);
const squares = (dtype) => (n) => [signed(dtype, square(n)), signed(dtype, square(n))];
const CUBIC_SIZES = [100, 10_000, 160_000];

/** A call of ml-matrix on square matrices, which are made beforehand. */
const makeMlMatrixPeer = (run) => ({
  'ml-matrix': (ml, ...inputs) => {
    const [a, b] = inputs.map((items) => ml.Matrix.from1DArray(...square(items.length), items));
    return () => run(ml, a, b);
  },
});

const makeCase = (expression, inputs, more) => ({
  inputs,
  run: new Function('np', 'a', 'b', `return ${expression}`),
  numpy: expression,
  ...more,
});

const decomposition = (expression, run, more) =>
  makeCase(expression, squares('float64'), {
    sizes: CUBIC_SIZES,
    others: makeMlMatrixPeer(run),
    ...more,
  });

const stack = (size) => (n) =>
  [0, 1].map(() => signed('float64', [Math.ceil(n / size ** 2), size, size]));
const symmetric = {
  setUp: (np, a) => [np.add(np.matmul(a, a.T), np.eye(a.shape[0]))],
  numpySetUp: 'a = a @ a.T + np.eye(len(a))',
};
const withSymmetricInput = (run) => ({
  'ml-matrix': (ml, items) => {
    const half = ml.Matrix.from1DArray(...square(items.length), items);
    const a = half.mmul(half.transpose()).add(ml.Matrix.eye(half.rows));
    return () => run(ml, a);
  },
});

const POWERS = [128, 8192, 2 ** 20];
const makeVectorInputs = (n) => [signed('float64', n)];

function makeRandomCase(method, ...args) {
  return {
    inputs: (n) => [n],
    setUp: (np, n) => [np.random.default_rng(1), n],
    run: (_, rng, n) => rng[method](...args, n),
    numpySetUp: 'a, b = np.random.default_rng(1), a',
    numpy: `a.${method}(${[...args, 'b']})`,
  };
}

export default {
  'matmul float64': makeCase('np.matmul(a, b)', squares('float64'), {
    others: makeMlMatrixPeer((_, a, b) => a.mmul(b)),
  }),
  'matmul float32': makeCase('np.matmul(a, b)', squares('float32')),
  'matmul int32': makeCase(
    'np.matmul(a, b)',
    (n) => [random('int32', square(n)), random('int32', square(n))],
    { sizes: CUBIC_SIZES },
  ),
  'matmul transposed': makeCase('np.matmul(a.T, b.T)', squares('float64')),
  'matmul thin': makeCase('np.matmul(a, b)', (n) => [
    signed('float64', [Math.ceil(n / 3), 3]),
    signed('float64', [3, 3]),
  ]),
  'matmul, a Gram matrix': makeCase('np.matmul(a.T, a)', (n) => [signed('float64', [n / 10, 10])]),
  'matmul, a vector': makeCase('np.matmul(a, b)', (n) => [
    signed('float64', square(n)),
    signed('float64', square(n)[0]),
  ]),
  'matmul, a stack of 4 x 4': makeCase('np.matmul(a, b)', stack(4)),
  dot: makeCase('np.dot(a, b)', (n) => [random('float64', n), random('float64', n)]),
  einsum: makeCase("np.einsum('ij,ij->i', a, b)", squares('float64')),
  solve: decomposition('np.linalg.solve(a, b)', (ml, a, b) => ml.solve(a, b)),
  inv: decomposition('np.linalg.inv(a)', (ml, a) => ml.inverse(a)),
  det: decomposition('np.linalg.det(a)', (ml, a) => ml.determinant(a), {
    sizes: [100, 10_000, 40_000],
  }),
  qr: decomposition('np.linalg.qr(a)', (ml, a) => {
    const { orthogonalMatrix, upperTriangularMatrix } = new ml.QrDecomposition(a);
    return [orthogonalMatrix, upperTriangularMatrix];
  }),
  svd: decomposition(
    'np.linalg.svd(a)',
    (ml, a) => {
      const { leftSingularVectors, diagonal, rightSingularVectors } = new ml.SVD(a);
      return [leftSingularVectors, diagonal, rightSingularVectors];
    },
    { checksValues: false },
  ),
  cholesky: decomposition('np.linalg.cholesky(a)', null, {
    ...symmetric,
    others: withSymmetricInput((ml, a) => new ml.CholeskyDecomposition(a).lowerTriangularMatrix),
  }),
  eigh: decomposition('np.linalg.eigh(a)', null, {
    checksValues: false, // the sign of each eigenvector is arbitrary
    ...symmetric,
    others: withSymmetricInput((ml, a) => {
      const { realEigenvalues, eigenvectorMatrix } = new ml.EVD(a, { assumeSymmetric: true });
      return [realEigenvalues, eigenvectorMatrix];
    }),
  }),
  'inv, a stack of 3 x 3': makeCase('np.linalg.inv(a)', stack(3)),
  'det, a stack of 2 x 2': makeCase('np.linalg.det(a)', stack(2)),
  'solve, a stack of 4 x 4': makeCase('np.linalg.solve(a, b)', stack(4)),
  'eigh, a stack of 3 x 3': makeCase('np.linalg.eigh(a)', stack(3), {
    checksValues: false,
    sizes: [100, 10_000],
  }),
  'svd, a stack of 3 x 3': makeCase('np.linalg.svd(a)', stack(3), {
    checksValues: false,
    sizes: [100, 10_000],
  }),
  polyval: makeCase('np.polyval(b, a)', (n) => [signed('float64', n), signed('float64', 6)]),
  polyfit: makeCase('np.polyfit(a, b, 3)', (n) => [signed('float64', n), signed('float64', n)]),
  fft: makeCase('np.fft.fft(a)', makeVectorInputs, {
    sizes: POWERS,
    setUp: (_, a) => [a.astype('complex128')],
    numpySetUp: 'a = a.astype(complex)',
    others: {
      'fft.js': ({ default: Fft }, items) => {
        const plan = new Fft(items.length);
        const input = plan.toComplexArray(items, new Float64Array(2 * items.length));
        const out = new Float64Array(input.length);
        return () => {
          plan.transform(out, input);
          return out;
        };
      },
    },
  }),
  rfft: makeCase('np.fft.rfft(a)', makeVectorInputs, {
    sizes: POWERS,
    others: {
      'fft.js': ({ default: Fft }, items) => {
        const plan = new Fft(items.length);
        const out = new Float64Array(2 * items.length);
        const half = out.subarray(0, items.length + 2);
        return () => {
          plan.realTransform(out, items);
          return half;
        };
      },
    },
  }),
  'fft of a round length': makeCase('np.fft.fft(a)', makeVectorInputs),
  'fft of a prime length': makeCase('np.fft.fft(a)', makeVectorInputs, {
    sizes: [101, 10_007, 1_000_003],
  }),
  fft2: makeCase('np.fft.fft2(a)', (n) => [signed('float64', square(n))]),
  'rfft2 float32': makeCase('np.fft.rfft2(a)', (n) => [signed('float32', square(n))]),
  random: makeRandomCase('random'),
  normal: makeRandomCase('normal', 1, 2),
  integers: makeRandomCase('integers', 0, 1000),
  exponential: makeRandomCase('exponential', 2),
  gamma: makeRandomCase('gamma', 2, 1),
  poisson: makeRandomCase('poisson', 4),
  binomial: makeRandomCase('binomial', 20, 0.3),
  permutation: makeRandomCase('permutation'),
};
