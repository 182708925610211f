// Minkowski distances whose powers overflow or underflow.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const { KDTree, cdist, pdist, knn } = np.spatial;

for (const [dtype, scale, p] of [
  ['float64', 1000, 100],
  ['float64', 1e-6, 100],
  ['float64', 1e200, 2],
  ['float64', 1e-200, 2],
  ['float64', 1e150, 3],
  ['float32', 2 ** 100, 20],
  ['float32', 2 ** -100, 20],
]) {
  test(`${dtype} distances of about ${scale} are right for p = ${p}`, () => {
    const points = np
      .array([
        [90, 0],
        [3, 4],
        [0, 0],
      ])
      .multiply(scale)
      .astype(dtype);
    const tree = new KDTree(points);
    const expected = [0, 4 * (1 + 0.75 ** p) ** (1 / p) * scale, 90 * scale];
    const assertDistances = (actual, values = expected) =>
      assert.ok(np.allclose(actual, values, 1e-13, 0), `${actual} is not ${values}`);
    const [distances, indices] = tree.query([0, 0], 3, { p });
    assert.deepEqual(indices.tolist(), [2, 1, 0]);
    assertDistances(distances);
    assert.equal(tree.query([0, 0], 2, { p, distance_upper_bound: 2 * scale })[1].get(1), 3);
    assertDistances(cdist([[0, 0]], points, 'minkowski', { p }), expected.toReversed());
    assertDistances(pdist(points, 'minkowski', { p }).get('1:'), [expected[2], expected[1]]);
    assertDistances(knn(points, points, 3, { metric: 'minkowski', p })[0].get(2));
    for (const [radius, count] of [
      [0, 1],
      [2, 1],
      [6, 2],
      [100, 3],
    ])
      assert.equal(tree.query_ball_point([0, 0], radius * scale, p).length, count);
    assert.deepEqual(tree.query_pairs(6 * scale, p, 0, 'ndarray').tolist(), [[1, 2]]);
    assert.equal(tree.count_neighbors(tree, 6 * scale, p), 5);
  });
}
