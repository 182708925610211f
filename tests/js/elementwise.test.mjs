import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';
import { getDTypeAndValues } from '../support/arrays.mjs';

test('a result does not depend on the length', () => {
  for (const n of [1, 15, 16, 31, 32, 33, 1024, 1025, 70_000]) {
    const halved = np.multiply(new Uint8Array(n).fill(200), 0.5);
    assert.deepEqual(halved.toTypedArray(), new Float64Array(n).fill(100));
  }
});

test('a float that happens to be whole does not wrap an image', () => {
  const image = np.array([10, 200], 'uint8');
  assert.deepEqual(getDTypeAndValues(image.multiply(2)), ['float64', [20, 400]]);
  assert.deepEqual(getDTypeAndValues(image.add(100)), ['float64', [110, 300]]);
  assert.deepEqual(getDTypeAndValues(image.subtract(image.mean())), ['float64', [-95, 95]]);
});

test('a bigint, an integer result or int64 keeps a whole number an integer', () => {
  const image = np.array([10, 200], 'uint8');
  assert.deepEqual(getDTypeAndValues(image.multiply(2n)), ['uint8', [20, 144]]);
  assert.deepEqual(getDTypeAndValues(image.multiply(2, { dtype: 'uint8' })), ['uint8', [20, 144]]);
  assert.deepEqual(np.multiply(image, 2, new Uint8Array(2)).toTypedArray(), Uint8Array.of(20, 144));
  assert.deepEqual(getDTypeAndValues(np.arange(2).add(1)), ['int64', [1, 2]]);
});

test('whole numbers are integers wherever a float would be rejected', () => {
  assert.equal(np.gcd(12, 18), 6);
  assert.equal(np.left_shift(1, 40), 2 ** 40);
  assert.equal(np.ldexp(3, 100), 3 * 2 ** 100);
  assert.deepEqual(getDTypeAndValues(np.bitwise_and([6, 5], 3)), ['int64', [2, 1]]);
  assert.deepEqual(np.ldexp([0.5, 3], [2, -1]).tolist(), [2, 1.5]);
  assert.throws(() => np.gcd(1.5, 3), TypeError);
});

test('the loop cached by one call is not reused for other dtypes', () => {
  const bytes = Uint8Array.of(0, 255);
  assert.deepEqual(np.less(bytes, 255).tolist(), [true, false]);
  assert.deepEqual(np.less(bytes, 256).tolist(), [true, true]);
  assert.deepEqual(np.less(bytes, -1).tolist(), [false, false]);
  assert.deepEqual(np.add(bytes, 1, new Float32Array(2)).toTypedArray(), Float32Array.of(1, 256));
  assert.deepEqual(np.add(bytes, 1, new Uint8Array(2)).toTypedArray(), Uint8Array.of(1, 0));
  assert.throws(() => np.add(bytes, 0.5, new Uint8Array(2)), TypeError);
});

test('integer division and shifts never trap', () => {
  const minimum = -(2 ** 31);
  const [quotients, remainders] = np.divmod(Int32Array.of(7, minimum), Int32Array.of(0, -1));
  assert.deepEqual(
    [quotients.tolist(), remainders.tolist()],
    [
      [0, minimum],
      [0, 0],
    ],
  );
  assert.equal(np.floor_divide(-(2n ** 63n), -1n), -(2n ** 63n));
  assert.deepEqual(np.right_shift(Int32Array.of(-8, 8), 99).tolist(), [-1, 0]);
});

test('the logical functions take the truth of an integer of any size', () => {
  assert.deepEqual(np.logical_and([true, false], 2n ** 70n).tolist(), [true, false]);
});

test('any non-zero byte is a true bool', () => {
  const mask = np.frombuffer(Uint8Array.of(2, 4, 0), 'bool');
  const other = np.frombuffer(Uint8Array.of(1, 0, 0), 'bool');
  assert.deepEqual(np.bitwise_and(mask, other).tobytes(), Uint8Array.of(1, 0, 0));
  assert.deepEqual(np.logical_xor(mask, other).tobytes(), Uint8Array.of(0, 1, 0));
  assert.equal(np.array_equal(mask, [true, true, false]), true);
});

test('the imaginary part of a real array cannot be written', () => {
  assert.throws(() => np.imag(np.ones(2)).set(0, 1), np.ValueError);
});

test('a rejected nan_to_num leaves its array as it was', () => {
  const data = Float64Array.of(NaN, Infinity);
  assert.throws(() => np.nan_to_num(data, { copy: false, posinf: [1, 2, 3] }), np.ValueError);
  assert.deepEqual(data, Float64Array.of(NaN, Infinity));
});

test('inverted booleans are 0 or 1, whichever non-zero byte represented true', () => {
  const bytes = Uint8Array.from({ length: 67 }, (_, i) => (i % 3) * 100);
  const inverted = np.invert(np.asarray(bytes).view('bool')).view('uint8');
  assert.deepEqual(
    inverted.toTypedArray(),
    bytes.map((byte) => (byte === 0 ? 1 : 0)),
  );
});
