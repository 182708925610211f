import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import * as np from 'numlane';

const makeMatrix = () => np.arange(6, { dtype: 'int16' }).reshape(2, 3);

test("an array has NumPy's attributes", () => {
  const { shape, strides, ndim, size, itemsize, nbytes, dtype } = makeMatrix().T;
  assert.deepEqual(
    [shape, strides, ndim, size, itemsize, nbytes, dtype],
    [[3, 2], [2, 6], 2, 6, 2, 12, np.int16],
  );
});

test('changing the shape list does not change the array', () => {
  const a = makeMatrix();
  a.shape[0] = 1000;
  assert.deepEqual(a.shape, [2, 3]);
});

test('exports are copies in C order', () => {
  const a = makeMatrix().T;
  assert.deepEqual(a.toTypedArray(), new Int16Array([0, 3, 1, 4, 2, 5]));
  assert.deepEqual(a.get(2).tobytes(), new Uint8Array([2, 0, 5, 0]));
  assert.equal(JSON.stringify({ a }), '{"a":[[0,3],[1,4],[2,5]]}');
  assert.deepEqual(
    [...a].map((row) => row.tolist()),
    a.tolist(),
  );
  assert.deepEqual(np.array([true, false]).toTypedArray(), new Uint8Array([1, 0]));
  assert.deepEqual(np.array([0.5], 'float16').toTypedArray(), new Float32Array([0.5]));
  assert.deepEqual(
    np.array([new np.Complex(1, 2)], 'complex64').toTypedArray(),
    new Float32Array([1, 2]),
  );
  assert.deepEqual(np.array([new np.Complex(1, 2)]).tolist(), [new np.Complex(1, 2)]);
  assert.deepEqual(np.zeros([2, 0]).tolist(), [[], []]);
  assert.equal(np.array(3).tolist(), 3);
});

test('a 64-bit integer is a number only where that is exact', () => {
  const values = [-1, 2 ** 53 - 1, 2n ** 53n + 1n, -(2n ** 63n)];
  const a = np.array(values, 'int64');
  assert.deepEqual(a.tolist(), values);
  assert.deepEqual([...a], values);
});

test('JS operators throw, and name the function to use', () => {
  for (const operate of [(a) => a * 2, (a) => a + 1, (a) => a < 1]) {
    assert.throws(() => operate(np.ones(1)), { name: 'TypeError', message: /np\.multiply/ });
  }
});

test('an index may be spread over several items or joined in one string', () => {
  const a = makeMatrix();
  for (const view of [
    a.get('1:, ::-1'),
    a.get('1:', '::-1'),
    a.get(np.slice(1, null), np.slice(null, null, -1)),
  ]) {
    assert.deepEqual(view.tolist(), [[5, 4, 3]]);
  }
  assert.deepEqual(a.get(np.newaxis, '...', 1n).tolist(), [[1, 4]]);
  assert.equal(a.get(-1, -1), 5);
  for (const index of ['', 'a', '1:2:3:4', '1.5', 1.5, '1,,1'])
    assert.throws(() => a.get(index), np.IndexError);
});

test("String gives NumPy's str, and console.log its repr", () => {
  assert.equal(`${makeMatrix()}`, '[[0 1 2]\n [3 4 5]]');
  assert.equal(inspect(makeMatrix()), 'array([[0, 1, 2],\n       [3, 4, 5]], dtype=int16)');
  assert.equal(inspect(np.spec([2], 'int8')), 'spec(shape=(2,), dtype=int8)');
  const freed = makeMatrix();
  freed.dispose();
  assert.equal(inspect(freed), 'array(<freed>)');
});

test('printing a huge array reads only what it shows', () => {
  assert.equal(String(np.broadcast_to(1, [2e9])), '[1. 1. 1. ... 1. 1. 1.]');
});

test('base, flags and flat describe the memory of an array', () => {
  const a = np.zeros([2, 2]);
  const items = new Int8Array(2);
  assert.ok(a.base === null && a.T.get(0).base === a && np.asarray(items).base === items);
  assert.deepEqual(
    [a.flags.owndata, a.T.flags.owndata, a.T.flags.F_CONTIGUOUS],
    [true, false, true],
  );
  assert.deepEqual([...makeMatrix().T.flat], [0, 3, 1, 4, 2, 5]);
  a.flags.writeable = false;
  assert.throws(() => a.get(0).set(0, 1), np.ValueError);
  a.flags.writeable = true;
  a.set(0, 1);
  assert.throws(() => {
    np.broadcast_to(a, [2, 2, 2]).flags.writeable = true;
  }, np.ValueError);
});

test('a broadcast view cannot be written', () => {
  assert.throws(() => np.broadcast_to(1, [2]).set(0, 2), np.ValueError);
});

test('specs give shapes and dtypes with no allocation', () => {
  const before = np.memory().residentBytes;
  const result = np.where(np.spec([40000, 1], 'bool'), np.spec([50000], 'int8'), 1);
  assert.deepEqual([result.shape, result.dtype], [[40000, 50000], 'int8']);
  assert.equal(np.memory().residentBytes, before);
  for (const read of [() => np.nonzero(result), () => result.tolist(), () => result.item(0)]) {
    assert.throws(read, { name: 'TypeError', message: /values/ });
  }
});

test('a spec cannot be written into a real array', () => {
  const real = np.zeros(2);
  assert.throws(() => real.set(':', np.spec([2])), { name: 'TypeError', message: /values/ });
  assert.throws(() => np.subtract(np.spec([2]), 1, real), { name: 'TypeError', message: /values/ });
});

test('np.ops() gives parameters and dtypes', () => {
  const findOperator = (name) => np.ops().find((op) => op.name === name);
  assert.deepEqual(
    findOperator('split').parameters.map((p) => [p.name, p.default]),
    [
      ['ary', ''],
      ['indices_or_sections', ''],
      ['axis', '0'],
    ],
  );
  assert.deepEqual(
    findOperator('invert').dtypes.filter((dtype) => !dtype.includes('int')),
    ['bool'],
  );
});
