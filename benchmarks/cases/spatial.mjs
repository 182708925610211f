// Distances and brute-force neighbors. The NumPy column is SciPy. The tree is in ../spatial.
import { random } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'cdist and pdist', peer: 'loop', mean: 4, where: (row) => row.name.includes('dist') },
  { title: 'knn', peer: 'loop', mean: 4, where: (row) => row.name.startsWith('knn') },
];

// The loops are tuned: flat typed arrays, four running sums, and norms computed once.
function sumSquaredDifferences(a, i, b, j, m) {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let k = 0;
  for (; k + 4 <= m; k += 4) {
    const d0 = a[i + k] - b[j + k];
    const d1 = a[i + k + 1] - b[j + k + 1];
    const d2 = a[i + k + 2] - b[j + k + 2];
    const d3 = a[i + k + 3] - b[j + k + 3];
    s0 += d0 * d0;
    s1 += d1 * d1;
    s2 += d2 * d2;
    s3 += d3 * d3;
  }
  for (; k < m; k++) {
    const d = a[i + k] - b[j + k];
    s0 += d * d;
  }
  return s0 + s1 + s2 + s3;
}

// These two take lengths that are multiples of four.
function dot(a, i, b, j, m) {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let k = 0; k < m; k += 4) {
    s0 += a[i + k] * b[j + k];
    s1 += a[i + k + 1] * b[j + k + 1];
    s2 += a[i + k + 2] * b[j + k + 2];
    s3 += a[i + k + 3] * b[j + k + 3];
  }
  return s0 + s1 + s2 + s3;
}

function sumAbsoluteDifferences(a, i, b, j, m) {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let k = 0; k < m; k += 4) {
    s0 += Math.abs(a[i + k] - b[j + k]);
    s1 += Math.abs(a[i + k + 1] - b[j + k + 1]);
    s2 += Math.abs(a[i + k + 2] - b[j + k + 2]);
    s3 += Math.abs(a[i + k + 3] - b[j + k + 3]);
  }
  return s0 + s1 + s2 + s3;
}

function computeInverseNorms(a, m) {
  const norms = new Float64Array(a.length / m);
  for (let i = 0; i < norms.length; i++) norms[i] = 1 / Math.sqrt(dot(a, i * m, a, i * m, m));
  return norms;
}

/** For each metric, a factory for the distance between row i of a and row j of b. */
const DISTANCES = {
  euclidean: (a, b, m) => (i, j) => Math.sqrt(sumSquaredDifferences(a, i * m, b, j * m, m)),
  sqeuclidean: (a, b, m) => (i, j) => sumSquaredDifferences(a, i * m, b, j * m, m),
  cityblock: (a, b, m) => (i, j) => sumAbsoluteDifferences(a, i * m, b, j * m, m),
  cosine(a, b, m) {
    const inverseNormsA = computeInverseNorms(a, m);
    const inverseNormsB = computeInverseNorms(b, m);
    return (i, j) => 1 - dot(a, i * m, b, j * m, m) * inverseNormsA[i] * inverseNormsB[j];
  },
};

const common = { peer: null, numpySetUp: 'from scipy.spatial.distance import *' };
const table = (dtype, rows, m) => random(dtype, [Math.round(rows), m], -1, 1);

// The size of a cdist or a pdist is the number of distances, and that of a knn the rows of data.
const cdist = (metric, dtype, m, sizes = [100, 10_000, 1_000_000]) => ({
  ...common,
  sizes,
  inputs: (n) => [table(dtype, Math.sqrt(n), m), table(dtype, Math.sqrt(n), m)],
  run: (np, a, b) => np.spatial.cdist(a, b, metric),
  numpy: `cdist(a, b, '${metric}')`,
  loop(a, b) {
    const distance = DISTANCES[metric](a, b, m);
    const side = a.length / m;
    const out = new Float64Array(side * side);
    for (let i = 0; i < side; i++)
      for (let j = 0; j < side; j++) out[i * side + j] = distance(i, j);
    return out;
  },
});

const pdist = (m) => ({
  ...common,
  inputs: (n) => [table('float64', Math.sqrt(2 * n), m)],
  run: (np, a) => np.spatial.pdist(a),
  numpy: 'pdist(a)',
  loop(a) {
    const side = a.length / m;
    const out = new Float64Array((side * (side - 1)) / 2);
    for (let i = 0, position = 0; i < side; i++) {
      for (let j = i + 1; j < side; j++)
        out[position++] = Math.sqrt(sumSquaredDifferences(a, i * m, a, j * m, m));
    }
    return out;
  },
});

const K = 10;

const knn = (metric, dtype, m, queries) => ({
  ...common,
  sizes: [10_000],
  inputs: (n) => [table(dtype, n, m), table(dtype, queries, m)],
  run: (np, a, b) => np.spatial.knn(a, b, K, { metric }),
  numpy: `(lambda d: (np.take_along_axis(d, i := d.argsort()[:, :${K}], 1), i))(cdist(b, a, '${metric}'))`,
  loop(a, b) {
    const needsSqrt = metric === 'euclidean';
    const distance = DISTANCES[needsSqrt ? 'sqeuclidean' : metric](b, a, m);
    const distances = new Float64Array(queries * K).fill(Infinity);
    const indices = new Int32Array(queries * K);
    for (let i = 0; i < queries; i++) {
      for (let j = 0, n = a.length / m; j < n; j++) {
        const d = distance(i, j);
        let position = i * K + K - 1;
        if (d >= distances[position]) continue;
        for (; position > i * K && distances[position - 1] > d; position--) {
          distances[position] = distances[position - 1];
          indices[position] = indices[position - 1];
        }
        distances[position] = d;
        indices[position] = j;
      }
    }
    return [needsSqrt ? distances.map(Math.sqrt) : distances, indices];
  },
});

export default {
  'cdist euclidean 3-d': cdist('euclidean', 'float64', 3),
  'cdist euclidean 16-d': cdist('euclidean', 'float64', 16),
  'cdist euclidean 128-d float32': cdist('euclidean', 'float32', 128, [100, 10_000, 250_000]),
  'cdist cityblock 32-d': cdist('cityblock', 'float64', 32),
  'cdist cosine 384-d float32': cdist('cosine', 'float32', 384, [100, 10_000, 250_000]),
  'pdist euclidean 8-d': pdist(8),
  'knn 128-d float32, 100 queries': knn('euclidean', 'float32', 128, 100),
  'knn 128-d float64, 100 queries': knn('euclidean', 'float64', 128, 100),
  'knn cosine 384-d, 50 queries': knn('cosine', 'float32', 384, 50),
  'knn cosine 1536-d, 16 queries': knn('cosine', 'float32', 1536, 16),
  'knn 768-d float32, 1 query': knn('euclidean', 'float32', 768, 1),
  'knn cosine 384-d, 1 query': knn('cosine', 'float32', 384, 1),
};
