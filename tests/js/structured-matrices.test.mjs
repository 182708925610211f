// Structured and extremely scaled matrices whose decompositions are known exactly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const { linalg } = np;
const EPS = Number.EPSILON;

const addIndices = (rowCount, columnCount) =>
  np.add.outer(np.arange(rowCount), np.arange(columnCount));

function makeHadamard(size) {
  const block = [
    [1, 1],
    [1, -1],
  ];
  return size === 1 ? np.ones([1, 1]) : np.kron(block, makeHadamard(size / 2));
}

/** Asserts an error of at most 2 * size * eps, relative to the largest expected element. */
function assertClose(actual, expected, size, label = '') {
  const error = np.max(np.abs(np.subtract(actual, expected))) / np.max(np.abs(expected));
  assert.ok(error <= 2 * size * EPS, `${label} relative error ${error} at size ${size}`);
}

test('pinv, lstsq and matrix_rank find the rank of exactly low-rank matrices', () => {
  const sizes = [2, 3, 4, 5, 7, 9, 12, 15, 16, 17, 23, 26, 31, 34, 40, 57, 100, 129];
  const shapes = sizes.flatMap((m) => sizes.map((n) => [m, n]));
  for (const [m, n] of [...shapes, [256, 256], [20000, 3]]) {
    np.scope(() => {
      const board = addIndices(m, n).mod(2);
      const outer = np.outer(np.linspace(1, m, m), np.linspace(1, n, n));
      const tenths = np.full([m, n], 0.1);
      // The pseudo-inverse of a block of rank 1 is its transpose over its sum of squares.
      const blockSums = board.sum({ axis: 1, keepdims: true }).multiply(board.sum({ axis: 0 }));
      for (const [name, a, rank, divisor] of [
        ['ones', np.ones([m, n]), 1, m * n],
        ['tenths', tenths, 1, m * n * 0.1 * 0.1],
        ['outer product', outer, 1, outer.square().sum()],
        ['checkerboard', board, 2, blockSums],
      ]) {
        const label = `${name} ${m} x ${n}:`;
        const expected = a.divide(divisor).T;
        assertClose(linalg.pinv(a), expected, m + n, label);
        assert.equal(linalg.matrix_rank(a), rank, label);
        const [x, , lstsqRank] = linalg.lstsq(a, np.ones(m));
        assert.equal(lstsqRank, rank, label);
        assertClose(x, expected.sum({ axis: 1 }), m + n, label);
      }
    });
  }
});

test('the singular vectors of a checkerboard are orthonormal', () => {
  const { U, Vh } = linalg.svd(addIndices(34, 34).mod(2));
  for (const basis of [U, Vh]) assertClose(basis.matmul(basis.T), np.eye(34), 34);
});

test('the eigenvalues of triangular and permuted triangular matrices are exact', () => {
  const lower = np.tril(np.ones([50, 50]));
  const order = np.random.default_rng(0).permutation(50);
  for (const a of [lower, lower.T, lower.take(order, 0).take(order, 1)])
    assert.ok(np.array_equal(linalg.eigvals(a), np.ones(50)));
});

test('spectra with high multiplicities converge', () => {
  assertClose(linalg.eigh(makeHadamard(64)).eigenvalues, np.repeat([-8, 8], 32), 64);
  const residues = np.arange(80).mod(3);
  const blocks = np.equal.outer(residues, residues);
  assertClose(linalg.eigh(blocks).eigenvalues, [...Array(77).fill(0), 26, 27, 27], 80);
  assertClose(linalg.svdvals(makeHadamard(256)), np.full(256, 16), 256);
  assert.equal(linalg.matrix_rank(makeHadamard(256)), 256);
});

test('roots are exact for small integers, and keep tiny roots beside huge ones', () => {
  assert.deepEqual(np.roots([1, -3, 2]).tolist(), [2, 1]);
  assert.deepEqual(np.roots([1, -2, 1]).tolist(), [1, 1]);
  const expected = [-1.224744875141589e-8, 1.224744867641589e-8, 1.3333333333333334e17];
  assertClose(np.sort(np.roots([0.03, -4e15, -0.3, 0.6])).divide(expected), 1, 3);
});

test('solutions do not depend on a common scale of a and b', () => {
  const a = np.array([
    [1, 1, 0],
    [-1, 1, 1],
    [1, 0, -1],
  ]);
  const x = np.array([0.5, 0.25, -0.25]);
  for (const scale of [2 ** -1070, 1e-310, 1e308, new np.Complex(1e308, -1e308)]) {
    const scaled = a.multiply(scale);
    const b = a.matmul(x).multiply(scale);
    // A multiple of 1e-310 is rounded to a multiple of 2^-1074.
    const size = scale === 1e-310 ? 2 ** -1074 / scale / EPS : 6;
    assertClose(linalg.lstsq(scaled, b)[0], x, size, `lstsq at ${scale}:`);
    assertClose(linalg.solve(scaled, b), x, size, `solve at ${scale}:`);
  }
});

test('each matrix of a stack has its own scale and rank', () => {
  const a = addIndices(20, 20)
    .mod(3)
    .add(np.eye(20, { k: 1 }));
  const matrices = [
    a.multiply(1e300),
    np.ones([20, 20]),
    a.multiply(1e-310),
    np.zeros([20, 20]),
    a,
  ];
  for (const name of ['svd', 'eig', 'eigh', 'qr', 'slogdet']) {
    const stacked = linalg[name](np.stack(matrices));
    for (const [index, matrix] of matrices.entries()) {
      for (const [part, expected] of linalg[name](matrix).entries())
        assert.ok(np.array_equal(stacked[part].get(index), expected), `${name} of matrix ${index}`);
    }
  }
});

test('eig has small residuals on matrices that stall the iteration or defeat balancing', () => {
  const rng = np.random.default_rng(5);
  const shape = [4000, 4, 4];
  const drawScaled = (low, high, exponentShape) =>
    rng.standard_normal(shape).multiply(np.power(10, rng.uniform(low, high, exponentShape)));
  const phases = np.exp(rng.uniform(0, 7, shape).multiply(new np.Complex(0, 1)));
  for (const [name, a] of Object.entries({
    'near identity': drawScaled(-18, -12, [shape[0], 1, 1]).multiply(phases).add(np.eye(4)),
    'wide range': drawScaled(-300, 300, shape).multiply(rng.random(shape).less(0.6)).add(np.eye(4)),
  })) {
    const { eigenvalues, eigenvectors } = linalg.eig(a);
    const residuals = a
      .matmul(eigenvectors)
      .subtract(eigenvectors.multiply(eigenvalues.get(':, None')));
    const error = residuals
      .abs()
      .divide(a.abs().max({ axis: [1, 2], keepdims: true }))
      .max();
    assert.ok(error <= 8 * 4 * EPS, `${name}: residual ${error}`);
  }
});
