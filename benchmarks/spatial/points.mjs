// The points of the tree's benchmark.
import { createTypedArray, random } from '../../tests/support/inputs.mjs';

const CLUSTER_COUNT = 32;

const drawUnitUniform = (length, seed) => createTypedArray(random('float64', length, 0, 1), seed);

/** `count` rows of `m` coordinates. Data and queries differ in their seed alone. */
export function generatePoints(distribution, count, m, seed) {
  const points = drawUnitUniform(count * m, seed);
  if (distribution === 'uniform') return points;
  // Each cluster has its own spread, and a logistic profile on each axis.
  const centers = drawUnitUniform(CLUSTER_COUNT * m, 1);
  for (let i = 0; i < points.length; i++) {
    const cluster = Math.floor(i / m) % CLUSTER_COUNT;
    const probability = points[i] + 2 ** -33;
    const spread = 0.001 * (1 + (cluster % 8));
    points[i] = centers[cluster * m + (i % m)] + spread * Math.log(probability / (1 - probability));
  }
  return points;
}

/** Fewer in the dimensions where each takes longer. */
const getQueryCount = (m) => (m <= 3 ? 30_000 : m <= 8 ? 2000 : 50);

export function generateInputs({ distribution, n, m }) {
  return {
    data: generatePoints(distribution, n, m, 64),
    queries: generatePoints(distribution, getQueryCount(m), m, 32),
  };
}
