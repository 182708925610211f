// Creation and manipulation: the rules that only JS has, and inputs that have broken other libraries.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';
import { toLists } from '../support/arrays.mjs';

function assertArray(array, dtype, list) {
  assert.deepEqual([array.dtype, array.tolist()], [dtype, list]);
}

test('concatenate promotes', () => {
  assertArray(np.concatenate([new Int32Array([1]), new Float64Array([0.5])]), 'float64', [1, 0.5]);
});

test('astype respects an offset', () => {
  assertArray(np.array([1, 2, 3, 4]).get('2:').astype('int32'), 'int32', [3, 4]);
});

test('copyto is right when its arguments overlap, as typed arrays too', () => {
  const a = np.array([1, 2, 3, 4]);
  np.copyto(a.get('1:'), a.get(':-1'));
  assertArray(a, 'float64', [1, 1, 2, 3]);
  const bytes = new Uint8Array([1, 2, 3, 4]);
  np.copyto(bytes.subarray(1), bytes.subarray(0, 3));
  assert.deepEqual([...bytes], [1, 1, 2, 3]);
});

test('whole numbers joined to an integer array are integers', () => {
  assertArray(np.append(np.arange(2), 5), 'int64', [0, 1, 5]);
  assertArray(np.hstack([-1, np.arange(2)]), 'int64', [-1, 0, 1]);
  assertArray(np.append(np.arange(2), [5]), 'int64', [0, 1, 5]);
  assertArray(np.append([1], 5), 'float64', [1, 5]);
  assertArray(np.stack([1, 2]), 'float64', [1, 2]);
  assertArray(np.insert(new Uint8Array([1]), 0, [7, 8]), 'uint8', [7, 8, 1]);
  assertArray(np.linspace(0, 1, 3), 'float64', [0, 0.5, 1]);
});

test('whole numbers are integers where floats would be rejected', () => {
  assertArray(np.packbits([1, 0, 1]), 'uint8', [160]);
  assertArray(np.unpackbits([160], { count: 3 }), 'uint8', [1, 0, 1]);
  assertArray(np.concatenate([[1], [2, 3]], { dtype: 'int8' }), 'int8', [1, 2, 3]);
  assert.throws(() => np.packbits([0.5]), TypeError);
  assert.throws(() => np.unpackbits([256]), np.OverflowError);
});

test('a number that does not fit is rejected, and nothing is written', () => {
  const bytes = new Uint8Array([1, 2]);
  assert.throws(() => np.copyto(bytes, 300), np.OverflowError);
  assert.throws(() => np.concatenate([7, 300], null, bytes), np.OverflowError);
  assert.throws(() => np.concatenate([[7], [0.5]], 0, bytes), TypeError);
  assert.deepEqual([...bytes], [1, 2]);
});

test('insert and delete take a slice as a string', () => {
  assertArray(np.delete(np.arange(5), '::2'), 'int64', [1, 3]);
  assertArray(np.insert(np.arange(3), '1:', 9), 'int64', [0, 9, 1, 9, 2]);
  assert.throws(() => np.delete(np.arange(5), '1:, 2:'), TypeError);
});

test('sizes past the limits are rejected at once', () => {
  const a = np.zeros([2, 2]);
  const huge = 2 ** 62;
  const calls = [
    () => np.tile(a, [huge, huge]),
    () => np.repeat(a, huge),
    () => np.repeat(a, [2n ** 62n, 2n ** 62n], 0),
    () => np.resize(a, [2 ** 31]),
    () => np.eye(2 ** 16),
    () => np.diag([1], -huge),
    () => np.linspace(0, 1, huge),
    () => np.vander([1, 2], huge),
    () => np.indices([2 ** 20, 2 ** 20]),
    () => np.unpackbits([1], { count: huge }),
    () =>
      np.expand_dims(
        a,
        Array.from({ length: 31 }, (_, i) => i),
      ),
    () => np.lib.stride_tricks.sliding_window_view(np.zeros([2 ** 17], 'bool'), 2 ** 16),
  ];
  for (const call of calls) assert.throws(call, /^(Memory|Value)Error/, String(call));
  assertArray(np.triu(np.eye(2, 2, -huge), huge), 'float64', a.tolist());
  assertArray(np.roll(np.arange(3), [huge, huge], 0), 'int64', [1, 2, 0]);
  assertArray(np.roll(np.arange(3), [huge / 4, huge / 4], 0), 'int64', [1, 2, 0]);
});

test('a bool byte may be any non-zero value', () => {
  const mask = np.frombuffer(new Uint8Array([2, 0, 128]), 'bool');
  assertArray(np.packbits(mask), 'uint8', [160]);
  assertArray(np.delete(np.arange(3), mask), 'int64', [1]);
});

test('fromiter takes only what it needs from an iterator', () => {
  const naturals = (function* () {
    for (let i = 0; ; i++) yield i;
  })();
  assertArray(np.fromiter(naturals, 'int8', 2), 'int8', [0, 1]);
  assertArray(np.fromiter(naturals, { dtype: 'int8', count: 2 }), 'int8', [2, 3]);
  assertArray(np.fromiter(new Set([5n]), 'uint64'), 'uint64', [5]);
});

test('a callback must be a function, and its errors pass through', () => {
  assert.throws(() => np.fromfunction(3, [2]), /fromfunction: function must be a function/);
  assert.throws(() => np.apply_along_axis(Math.abs, 0), /the argument 'arr' is missing/);
  const throwError = () => {
    throw new RangeError('mine');
  };
  assert.throws(() => np.apply_along_axis(throwError, 0, [1]), RangeError);
});

test('ediff1d and astype respect strides and offsets', () => {
  assert.deepEqual(
    np
      .ediff1d(
        np.array([
          [1n, 2n],
          [4n, 8n],
        ]).T,
      )
      .tolist(),
    [3, -2, 6],
  );
  assert.deepEqual(np.array([1, 2, 3, 4]).get('2:').astype('int32').tolist(), [3, 4]);
});

test('split follows slice rules and returns views', () => {
  const a = np.arange(6);
  const pieces = np.split(a, [4, 2]);
  assert.deepEqual(toLists(pieces), [[0, 1, 2, 3], [], [2, 3, 4, 5]]);
  pieces[2].set(0, 9);
  assert.equal(a.get(2), 9);
  assert.deepEqual(toLists(np.split(np.arange(8).reshape(2, 4), 2, { axis: -1 })), [
    [
      [0, 1],
      [4, 5],
    ],
    [
      [2, 3],
      [6, 7],
    ],
  ]);
  assert.deepEqual(
    np.split(np.empty([0, 4]), 4, 1).map((piece) => piece.shape),
    Array(4).fill([0, 1]),
  );
  for (const sections of [0, -2])
    assert.throws(() => np.split(np.empty([0, 3]), sections), np.ValueError);
  assert.throws(() => np.array_split(a, 2 ** 30), np.MemoryError);
});
