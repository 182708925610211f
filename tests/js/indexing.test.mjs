// Indexing rules that belong to JS, and so have no counterpart in the conformance sweep.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const makeGrid = () => np.arange(12).reshape(3, 4);

test('separated index arrays put their axis first', () => {
  assert.deepEqual(np.zeros([2, 3, 4]).get([0, 1], ':', [1, 2]).shape, [2, 3]);
});

test('strings, slices, lists and typed arrays mix in one index', () => {
  const expected = [[[6, 4]], [[10, 8]]];
  assert.deepEqual(makeGrid().get('1:, None', [2, 0]).tolist(), expected);
  assert.deepEqual(makeGrid().get(np.slice(1, null), null, Uint8Array.of(2, 0)).tolist(), expected);
  assert.deepEqual(makeGrid().get([true, false, true], -1).tolist(), [3, 11]);
});

test('whole numbers are indices, and others are rejected', () => {
  assert.deepEqual(np.take([5, 6, 7], [0, 2]).tolist(), [5, 7]);
  assert.deepEqual(np.take_along_axis([[5, 6]], [[1, 1]], 1).tolist(), [[6, 6]]);
  assert.deepEqual(np.choose([1, 0], [5, 6]).tolist(), [6, 5]);
  assert.deepEqual(np.unravel_index(7, [3, 4]), [1, 3]);
  assert.equal(np.ravel_multi_index([1, 3], [3, 4]), 7);
  assert.equal(makeGrid().get(-0, 1n), 1);
  assert.throws(() => np.take([5, 6], [0.5]), TypeError);
  for (const bad of [0.5, NaN, Infinity, 2 ** 32, 2n ** 70n, [NaN], [2 ** 53]]) {
    assert.throws(() => makeGrid().get(0, bad), np.IndexError);
    assert.throws(() => makeGrid().set(0, bad, 1), np.IndexError);
  }
});

test('get and set take no keywords', () => {
  assert.throws(() => makeGrid().get(0, { axis: 1 }), /no keyword 'axis'/);
});

test('any non-zero byte of a mask is true', () => {
  const mask = np.frombuffer(Uint8Array.of(0, 2, 128, 0), 'bool');
  const a = np.array([1, 2, 3, 4]);
  assert.deepEqual(a.get(mask).tolist(), [2, 3]);
  assert.deepEqual(np.take(a, mask).tolist(), [1, 2, 2, 1]);
  a.set(mask, 0);
  assert.deepEqual(a.tolist(), [1, 0, 0, 4]);
});

test('a bad index anywhere leaves the array unchanged', () => {
  for (const count of [2, 5000]) {
    const items = new Float64Array(100_000);
    const indices = new Int32Array(count);
    indices[count - 1] = items.length;
    for (const a of [np.asarray(items), np.array(items)]) {
      assert.throws(() => a.set(indices, 1), np.IndexError);
      assert.throws(() => np.put(a, indices, 1), np.IndexError);
      assert.equal(np.flatnonzero(a).size, 0);
    }
  }
});

test('a few elements of a large typed array are reached without copying it', () => {
  const items = new Float64Array(2 ** 25);
  const last = items.length - 1;
  const a = np.asarray(items);
  a.set([0, last], [1, 2]);
  a.set(7, 3);
  np.put(items, [1, -2], 4);
  assert.deepEqual([items[0], items[1], items[7], items[last - 1], items[last]], [1, 4, 3, 4, 2]);
  assert.deepEqual(a.get([last, 7]).tolist(), [2, 3]);
  assert.deepEqual(np.take(items, [0, -1]).tolist(), [1, 2]);
  assert.ok(np.memory().heapBytes < items.byteLength / 2);
});

test('put_along_axis with no axis writes through to any layout', () => {
  const a = makeGrid();
  np.put_along_axis(a.T, [1], -1, null);
  assert.equal(a.get(1, 0), -1);
});

test('a diagonal is read-only', () => {
  assert.throws(() => makeGrid().diagonal().set(0, 1), np.ValueError);
});

test('results past the limits are rejected at once', () => {
  const many = np.broadcast_to(0n, [2 ** 20]);
  assert.throws(() => makeGrid().get(many.get(':, None'), many), np.MemoryError);
  assert.throws(() => np.triu_indices(2 ** 30), /at most 2147483647 elements/);
  assert.throws(() => makeGrid().get(np.zeros(Array(32).fill(1), 'int8')), np.IndexError);
});

test('where reads truth as NumPy does, and rejects a scalar that does not fit', () => {
  assert.deepEqual(np.where([NaN, -0, 0.25], 1, 0).tolist(), [1, 0, 1]);
  assert.throws(() => np.where([true, false], new Int8Array([5, 6]), 200), np.OverflowError);
  const result = np.where(
    np.ones([2, 1], 'bool'),
    np.ones([2, 3], 'int8'),
    np.ones([1, 3], 'int8'),
  );
  assert.deepEqual([result.shape, result.dtype], [[2, 3], 'int8']);
});
