// Sorting and statistics: what users rely on beyond NumPy's own answers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

test('a NaN is not dropped from a median', () => {
  assert.equal(np.median([1, NaN, 3]), NaN);
  assert.equal(np.nanmedian([1, NaN, 3]), 2);
});

test('whole numbers count as integers only where a float would be rejected', () => {
  assert.deepEqual(np.bincount([1, 1, 3]).tolist(), [0, 2, 0, 1]);
  assert.equal(np.quantile(new Int32Array([1, 2]), [0, 1]).dtype, 'float64');
  const ids = new BigInt64Array([2n ** 53n - 1n, 2n ** 53n + 1n]);
  assert.deepEqual(np.isin(ids, [2 ** 53 - 1]).tolist(), [true, false]);
});

test('sorting in place reaches the typed array behind an array', () => {
  const items = new Float64Array([3, NaN, 1, 2]);
  np.asarray(items).sort();
  assert.deepEqual([...items], [1, 2, 3, NaN]);
});

test('an unstable sort keeps both kinds of zero', () => {
  const items = Float64Array.from({ length: 1000 }, (_, i) => [0, -0, 1, -0][i % 4]);
  assert.deepEqual(np.sort(items).toTypedArray(), items.toSorted());
});

test('overwrite_input leaves the input as it was', () => {
  const items = new Float64Array([3, 1, 2]);
  assert.equal(np.median(items, { overwrite_input: true }), 2);
  assert.deepEqual([...items], [3, 1, 2]);
});

test('any non-zero byte of a bool array is true', () => {
  const flags = np.frombuffer(new Uint8Array([7, 0, 1, 255]), 'bool');
  assert.deepEqual(np.argsort(flags).tolist(), [1, 0, 2, 3]);
  assert.deepEqual(np.unique_counts(flags).counts.tolist(), [1, 3]);
  assert.deepEqual(np.bincount(flags).tolist(), [1, 3]);
});

test('excessive bin counts are rejected', () => {
  const tooLarge = /ValueError|MemoryError/;
  assert.throws(() => np.bincount([2 ** 52]), tooLarge);
  assert.throws(() => np.bincount([1], null, 2 ** 52), tooLarge);
  assert.throws(() => np.histogram([1, 2], 2 ** 52), tooLarge);
  assert.throws(() => np.histogram([0, 1, 2, 3, 4, 1e300], 'fd'), tooLarge);
  assert.throws(() => np.histogram([-1.7e308, 1.7e308]), tooLarge);
  assert.throws(() => np.histogramdd(np.zeros([2, 4]), 1000), tooLarge);
  assert.throws(() => np.histogramdd(np.zeros([2, 33]), 1), tooLarge);
});

// A quadratic algorithm would take many minutes on any of these.
test('patterned input of half a million elements is sorted and selected', {
  timeout: 60_000,
}, () => {
  const n = 500_001;
  const patterns = [
    (i) => i,
    (i) => -i,
    () => 1,
    (i) => Math.min(i, n - i),
    (i) => i % 1000,
    (i) => (i === 0 ? 1e300 : 1 + ((i * 7919) % n) * Number.EPSILON),
  ];
  for (const pattern of patterns) {
    const items = Float64Array.from({ length: n }, (_, i) => pattern(i));
    const expected = items.toSorted();
    const isSorted = (array) => array.toTypedArray().every((item, i) => item === expected[i]);
    assert.ok(isSorted(np.sort(items)));
    assert.ok(isSorted(np.take(items, np.argsort(items))));
    assert.equal(np.median(items), expected[n >> 1]);
  }
});
