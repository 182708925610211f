import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

test('a float32 product counts past 2 ** 24', () => {
  const product = np.matmul(np.full(2e7, 1, 'float32'), np.ones([2e7, 4], 'float32'));
  assert.deepEqual(product.tolist(), [2e7, 2e7, 2e7, 2e7]);
});

test('the error of a long float32 product stays small in every layout', () => {
  const depth = 300_000;
  const expected = depth * Math.fround(0.1);
  for (const [rows, columns] of [
    [1, 1],
    [1, 5],
    [5, 1],
    [2, 2],
    [5, 5],
  ]) {
    for (const [left, right] of ['CC', 'CF', 'FC', 'FF']) {
      const a = np.full([rows, depth], 0.1, 'float32', left);
      const product = np.matmul(a, np.ones([depth, columns], 'float32', right));
      // The error bound of one sequential block of 256 equal terms.
      assert.ok(
        np.allclose(product, expected, 128 * 2 ** -24, 0),
        `${rows} ${left} ${columns} ${right}`,
      );
    }
  }
});
