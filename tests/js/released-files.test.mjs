// The fixtures were written by numlane 0.1.0, and must never be regenerated.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as np from 'numlane';

const readFixture = (name) => readFileSync(new URL(`../fixtures/0.1.0/${name}`, import.meta.url));
const points = np.sin(np.arange(300)).reshape([100, 3]).multiply(64).round();

test('.npy and .npz files of 0.1.0 load intact', () => {
  assert.deepEqual(np.load(readFixture('points.npy')).tolist(), points.tolist());
  for (const name of ['stored.npz', 'deflated.npz']) {
    const members = Object.entries(np.load(readFixture(name))).map(([key, a]) => [key, a.tolist()]);
    assert.deepEqual(members, [
      ['points', points.tolist()],
      ['größe', [0, 1, 2, 3]],
    ]);
  }
});

for (const dtype of ['float32', 'float64']) {
  test(`a stored ${dtype} k-d tree of version 1 loads intact`, () => {
    const tree = np.spatial.KDTree.frombytes(readFixture(`kdtree-v1-${dtype}.bin`));
    assert.deepEqual(tree.data.tolist(), points.tolist());
    const expected = np.sort(np.spatial.cdist(points, points)).get(':', ':3');
    assert.deepEqual(tree.query(points, 3)[0].tolist(), expected.tolist());
  });
}
