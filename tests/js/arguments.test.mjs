import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import * as np from 'numlane';
import { getDTypeAndValues, toLists } from '../support/arrays.mjs';

test('keywords and positions are interchangeable, and undefined means not given', () => {
  const a = np.arange(4).reshape(2, 2);
  for (const pieces of [
    np.split(a, 2, 1),
    np.split(a, 2, { axis: 1 }),
    np.split(a, { indices_or_sections: 2, axis: 1 }),
  ]) {
    assert.deepEqual(pieces[0].shape, [2, 1]);
  }
  assert.deepEqual(np.split(a, 2, undefined)[0].shape, [1, 2]);
  assert.deepEqual(np.split(a, 2, { axis: undefined })[0].shape, [1, 2]);
});

test('a wrong call is a TypeError that names the function and the argument', () => {
  for (const [call, message] of [
    [() => np.split([1], 1, { axes: 0 }), /^split: .*'axes'/],
    [() => np.split([1], 1, 0, 7), /^split: .*7 as argument 4/],
    [() => np.split([1], 1, 0, { axis: 0 }), /^split: .*'axis'/],
    [() => np.split([1]), /^split: .*'indices_or_sections'/],
    [() => np.split([1], 1, 0.5), /^split: axis .*0\.5/],
    [() => np.invert('1'), /^invert: x .*string/],
    [() => np.invert([1, undefined]), /^invert: .*undefined/],
    [() => np.invert(new Map()), /^invert: .*Map/],
    [() => np.invert(Symbol('s')), /^invert: /],
    [() => np.invert(new ArrayBuffer(4)), /^invert: .*frombuffer/],
    [() => np.invert([0.5]), /^invert: .*float64/],
  ]) {
    assert.throws(call, { name: 'TypeError', message });
  }
});

test('every typed array is read as its dtype, from any realm', () => {
  assert.deepEqual(getDTypeAndValues(np.array(Buffer.from('abc').subarray(1))), [
    'uint8',
    [98, 99],
  ]);
  assert.deepEqual(getDTypeAndValues(np.array(new Uint8ClampedArray([7]))), ['uint8', [7]]);
  assert.deepEqual(getDTypeAndValues(np.array(runInNewContext('new Int16Array([-1])'))), [
    'int16',
    [-1],
  ]);
  assert.deepEqual(getDTypeAndValues(np.array(new BigUint64Array([2n ** 64n - 1n]))), [
    'uint64',
    [2n ** 64n - 1n],
  ]);
  assert.deepEqual(getDTypeAndValues(np.array(new Int32Array(new SharedArrayBuffer(4)))), [
    'int32',
    [0],
  ]);
  assert.deepEqual(getDTypeAndValues(np.array(...runInNewContext('[[[1, 2]], { dtype: "i1" }]'))), [
    'int8',
    [[1, 2]],
  ]);
});

test('lists are float64, unless they hold bigints, booleans or arrays', () => {
  assert.deepEqual(getDTypeAndValues(np.array([1, 2])), ['float64', [1, 2]]);
  assert.deepEqual(getDTypeAndValues(np.array([1n, 2n ** 62n])), ['int64', [1, 2n ** 62n]]);
  assert.deepEqual(getDTypeAndValues(np.array([1, 2n ** 62n + 1n])), [
    'int64',
    [1, 2n ** 62n + 1n],
  ]);
  assert.deepEqual(getDTypeAndValues(np.array([true, false])), ['bool', [true, false]]);
  assert.deepEqual(getDTypeAndValues(np.array([new Int8Array([1]), np.ones(1, 'int8')])), [
    'int8',
    [[1], [1]],
  ]);
  assert.equal(np.full([2], 1).dtype, 'float64');
  assert.equal(np.where([true], 1, 0).dtype, 'float64');
  assert.deepEqual(getDTypeAndValues(np.invert([1, 2])), ['int64', [-2, -3]]);
  assert.equal(np.arange(3).dtype, 'int64');
});

test('ragged and cyclic lists are rejected', () => {
  const cyclic = [];
  cyclic.push(cyclic);
  for (const list of [[[1, 2], [3]], [1, [2]], [[1], 2], cyclic, [1, cyclic]]) {
    assert.throws(() => np.array(list), np.ValueError);
  }
});

test('a whole number does not make subtract wrap', () => {
  const image = np.array([10, 30], 'uint8');
  assert.deepEqual(getDTypeAndValues(image.subtract(20)), ['float64', [-10, 10]]);
  assert.deepEqual(getDTypeAndValues(image.subtract(20n)), ['uint8', [246, 10]]);
  assert.deepEqual(getDTypeAndValues(image.subtract(20, { dtype: 'int16' })), ['int16', [-10, 10]]);
  assert.deepEqual(getDTypeAndValues(image.subtract(5, { out: new Uint8Array(2) })), [
    'uint8',
    [5, 25],
  ]);
  assert.deepEqual(getDTypeAndValues(np.arange(2).subtract(1)), ['int64', [-1, 0]]);
  assert.equal(np.ones(2, 'float32').subtract(1).dtype, 'float32');
});

test('asarray and frombuffer share memory both ways, and array copies', () => {
  const items = new Int16Array([1, 2, 3]);
  const [shared, bytes, copy] = [
    np.asarray(items),
    np.frombuffer(items.buffer, { dtype: 'u1' }),
    np.array(items),
  ];
  items[0] = 7;
  shared.get('1:').set(0, 8);
  bytes.set(4, 9);
  assert.deepEqual(
    [[...items], shared.tolist(), copy.tolist()],
    [
      [7, 8, 9],
      [7, 8, 9],
      [1, 2, 3],
    ],
  );
});

test('out may be a typed array that overlaps an input through their ArrayBuffer', () => {
  const items = Int32Array.from({ length: 5000 }, (_, i) => i);
  np.invert(items.subarray(0, -1), { out: items.subarray(1) });
  assert.deepEqual(
    items,
    items.map((_, i) => (i === 0 ? 0 : ~(i - 1))),
  );
  const a = np.zeros(3, 'int8');
  assert.equal(np.invert(a, a), a);
});

test('a write through a strided view leaves the skipped elements of a typed array unchanged', () => {
  const items = new Uint8Array([1, 2, 3, 4, 5]);
  np.asarray(items).set('::2', 0);
  assert.deepEqual([...items], [0, 2, 0, 4, 0]);
});

test('a detached buffer is rejected', () => {
  const items = new Float64Array(4);
  const shared = np.asarray(items);
  structuredClone(items.buffer, { transfer: [items.buffer] });
  for (const input of [items, shared])
    assert.throws(() => np.copy(input), { name: 'TypeError', message: /detached/ });
});

test('a getter in a list cannot free an operand of the call that reads it', () => {
  const a = np.ones(2);
  const list = Object.defineProperty([1, 2], 1, { get: () => a.dispose() });
  assert.throws(() => np.subtract(a, list), TypeError);
  assert.deepEqual(a.tolist(), [1, 1]);
});

test('sizes past the limits are rejected', () => {
  assert.equal(np.zeros(Array(32).fill(1)).ndim, 32);
  assert.throws(() => np.zeros(Array(33).fill(1)), np.ValueError);
  assert.throws(() => np.zeros(2 ** 31, 'bool'), np.MemoryError);
  assert.throws(() => np.zeros(2 ** 30), np.MemoryError);
  assert.throws(() => np.broadcast_to(1, [2 ** 16, 2 ** 16]), np.MemoryError);
  assert.throws(() => np.array(Array(2 ** 16).fill(Array(2 ** 16).fill(0))), np.MemoryError);
});

test("errors have NumPy's names and class hierarchy", () => {
  for (const name of ['ValueError', 'IndexError', 'AxisError', 'OverflowError', 'MemoryError']) {
    assert.equal(new np[name]('').name, name);
  }
  assert.equal(new np.linalg.LinAlgError('').name, 'LinAlgError');
  for (const kind of [np.AxisError, np.ValueError, np.IndexError])
    assert.throws(() => np.transpose([1], [1]), kind);
  assert.ok(!(new np.ValueError('') instanceof np.IndexError));
});

test('a huge count is used exactly, and never rounded', () => {
  const a = np.arange(5);
  const shift = 2n ** 60n + 1n; // 2 modulo 5
  for (const spelled of [shift, [shift], np.array([shift])])
    assert.deepEqual(np.roll(a, spelled).tolist(), [3, 4, 0, 1, 2]);
  assert.equal(np.digitize(2n ** 54n, [2n ** 54n + 1n, 2n ** 54n - 1n]), 1);
});

test('null in a list is NaN, so that missing values round-trip through JSON', () => {
  const withGaps = np.array(
    [
      [1, NaN],
      [NaN, 4],
    ],
    'float32',
  );
  assert.deepEqual(
    getDTypeAndValues(np.array(JSON.parse(JSON.stringify(withGaps)), 'float32')),
    getDTypeAndValues(withGaps),
  );
});

test('ediff1d, split, where, invert and knn_mindistance accept typed arrays and lists', () => {
  const t = new Float64Array([0, 1, 2, 9, 10]);
  const steps = np.ediff1d(t, { to_begin: 0 });
  const isGap = np.greater(steps, 5);
  assert.deepEqual(toLists(np.split(t, np.flatnonzero(isGap))), [
    [0, 1, 2],
    [9, 10],
  ]);
  assert.deepEqual(np.where(isGap, NaN, steps).tolist(), [0, 1, 1, NaN, 1]);
  assert.deepEqual(np.invert(new Uint8Array([0, 255])).toTypedArray(), new Uint8Array([255, 0]));
  assert.equal(np.knn_mindistance([4, 5], [0, 0], [1, 1]), 5);
});

test('to_begin and to_end of ediff1d are accepted when they fit the dtype', () => {
  const result = np.ediff1d(new Int16Array([4, 9, 11]), { to_begin: -7, to_end: [[5], [6]] });
  assert.deepEqual([result.dtype, result.tolist()], ['int16', [-7, 5, 2, 5, 6]]);
  assert.deepEqual(np.ediff1d([1, 3], { to_begin: 0 }).tolist(), [0, 2]);
  assert.deepEqual(np.ediff1d(new Uint8Array([1, 3]), 0).tolist(), [2, 0]);
  assert.deepEqual(np.ediff1d(new Float32Array([1, 3]), NaN).tolist(), [2, NaN]);
  for (const end of [NaN, 0.5, [1, 0.5]]) {
    assert.throws(() => np.ediff1d(new Int32Array([4, 9, 11]), { to_begin: end }), TypeError);
  }
  assert.throws(() => np.ediff1d(new Int8Array(2), 300), np.OverflowError);
  assert.throws(() => np.ediff1d(new Uint8Array(2), [-1]), np.OverflowError);
});

test('an error message names the parameter and the offending values', () => {
  const matrix = np.ones([4, 2]);
  const cases = [
    [() => np.matmul(matrix, np.ones(3)), /x1 of shape \(4, 2\) and x2 of shape \(3,\)/],
    [() => np.dot(matrix, np.ones(3)), /a of shape \(4, 2\) and b of shape \(3,\)/],
    [() => np.digitize(1, [0, 1, 7, 2]), /bins\[3\] = 2 follows 7/],
    [() => np.tile(matrix, -2), /reps must be non-negative, but got -2/],
    [() => np.nan_to_num(matrix, { posinf: [1, 2, 3] }), /posinf of shape \(3,\)/],
  ];
  for (const [call, message] of cases) assert.throws(call, { name: 'ValueError', message });
});
