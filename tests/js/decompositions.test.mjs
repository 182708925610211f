// Vectors are unique only up to sign, phase and order, so these check what defines them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const { linalg } = np;
const rng = np.random.default_rng(1);
const getAdjoint = (a) => a.mT.conj();
const getMaxMagnitude = (a) => np.abs(a).max({ initial: 0 });

function* matrices(rows, columns) {
  const draw = (...shape) => rng.standard_normal(shape);
  const complex = draw(rows, columns).add(draw(rows, columns).multiply(new np.Complex(0, 1)));
  yield* [
    draw(rows, columns),
    complex,
    complex.astype('complex64'),
    draw(3, rows, columns).astype('float32'),
  ];
  yield draw(rows, 1).matmul(draw(1, columns));
  yield np.divide(1, np.add.outer(np.arange(rows), np.arange(columns)).add(1)); // Hilbert's
  yield* [1e-200, 1e200, 0].map((scale) => draw(rows, columns).multiply(scale));
}

/** To within the rounding of a backward-stable method. */
function assertNear(actual, expected, scale = getMaxMagnitude(expected)) {
  const bound = 4 * (Math.max(...actual.shape) + 2) * np.finfo(actual.dtype).eps * scale;
  const error = getMaxMagnitude(actual.subtract(expected));
  assert.ok(error <= bound, `${actual.dtype} ${actual.shape}: ${error} is over ${bound}`);
}

const assertOrthonormal = (q) =>
  assertNear(getAdjoint(q).matmul(q), np.eye(q.shape.at(-1), { dtype: q.dtype }));
const SHAPES = [
  [1, 1],
  [3, 3],
  [9, 4],
  [4, 9],
  [40, 40],
  [70, 33],
];
const squares = () => [1, 2, 5, 40].flatMap((n) => [...matrices(n, n)]);

test('singular values alone agree with the full decomposition, down to exact zeros', () => {
  const rng = np.random.default_rng(3);
  for (const shape of [
    [7, 7],
    [40, 9],
    [9, 40],
    [70, 70],
  ]) {
    const real = rng.normal(0, 1, shape);
    const graded = real.multiply(np.logspace(0, -18, shape[1]));
    const rankOneMatrix = np.outer(real.get(':, 0'), real.get(0));
    for (const a of [
      real,
      graded,
      rankOneMatrix,
      np.fft.fft(real),
      real.multiply(1e-300),
      real.multiply(1e300),
    ]) {
      const { S } = np.linalg.svd(a);
      assertNear(np.linalg.svdvals(a), S);
    }
    assert.equal(np.linalg.matrix_rank(rankOneMatrix), 1);
  }
  const scales = [3, 2, 1, 1e-5, 1e-10, 1e-20, 0, 0];
  assert.deepEqual(np.linalg.svdvals(np.diag(scales)).tolist(), scales);
});

test('svd and qr give orthonormal factors whose product is the matrix', () => {
  for (const a of SHAPES.flatMap((shape) => [...matrices(...shape)])) {
    const { U, S, Vh } = linalg.svd(a, { full_matrices: false });
    assertNear(U.multiply(S.get('..., None, :')).matmul(Vh), a);
    const full = linalg.svd(a);
    const [Q, R] = linalg.qr(a, 'complete');
    assertNear(Q.matmul(R), a);
    for (const basis of [U, getAdjoint(Vh), full.U, full.Vh, Q]) assertOrthonormal(basis);
  }
});

test('eigh gives an orthonormal basis of eigenvectors', () => {
  for (const a of squares().map((m) => m.add(getAdjoint(m)))) {
    for (const triangle of ['L', 'U']) {
      const [values, vectors] = linalg.eigh(triangle === 'L' ? np.tril(a) : np.triu(a), triangle);
      assertNear(
        a.matmul(vectors),
        vectors.multiply(values.get('..., None, :')),
        getMaxMagnitude(a),
      );
      assertOrthonormal(vectors);
    }
  }
});

test('eig gives unit eigenvectors, of defective matrices too', () => {
  for (const a of [
    ...squares(),
    np.array([
      [1, 1],
      [0, 1],
    ]),
    np.eye(5, { k: 1 }),
    np.roll(np.eye(6), 1, 0),
  ]) {
    const { eigenvalues, eigenvectors } = linalg.eig(a);
    assertNear(
      a.matmul(eigenvectors),
      eigenvectors.multiply(eigenvalues.get('..., None, :')),
      getMaxMagnitude(a),
    );
    assertNear(linalg.norm(eigenvectors, { axis: -2 }), np.ones(1));
  }
});

test('no tolerance is absolute, and real matrices may have complex eigenvalues', () => {
  assert.deepEqual(linalg.inv(np.eye(2).multiply(1e-20)).tolist(), [
    [1e20, 0],
    [0, 1e20],
  ]);
  assert.equal(linalg.matrix_rank(np.arange(1, 10).reshape(3, 3)), 2);
  assert.deepEqual(
    linalg
      .eigvals([
        [0, -1],
        [1, 0],
      ])
      .imag.tolist(),
    [1, -1],
  );
});

test('non-finite matrices end in a result or a LinAlgError', () => {
  for (const [n, bad] of [
    [3, NaN],
    [3, Infinity],
    [40, NaN],
    [40, -Infinity],
  ]) {
    const a = rng.random([n, n]);
    a.set(2, 1, bad);
    for (const name of [
      'inv',
      'det',
      'cholesky',
      'qr',
      'svd',
      'eig',
      'eigh',
      'pinv',
      'cond',
      'matrix_rank',
    ]) {
      try {
        linalg[name](a);
      } catch (error) {
        assert.ok(error instanceof linalg.LinAlgError, `${name}: ${error}`);
      }
    }
  }
});
