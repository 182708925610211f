// What users expect of the transcendental functions beyond an error bound.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

for (const [dtype, minExponent, maxExponent, decades, roots] of [
  ['float32', -149, 127, 10, 255],
  ['float64', -1074, 1023, 22, 5000],
]) {
  test(`results that ${dtype} holds exactly are exact`, () => {
    const call = (name, ...lists) => np[name](...lists.map((x) => np.array(x, dtype))).tolist();
    const binaryExponents = range(minExponent, maxExponent);
    const powersOfTwo = binaryExponents.map((n) => 2 ** n);
    assert.deepEqual(call('exp2', binaryExponents), powersOfTwo);
    assert.deepEqual(call('power', 2, binaryExponents), powersOfTwo);
    assert.deepEqual(call('log2', powersOfTwo), binaryExponents);
    const powersOfTen = range(0, decades).map((n) => Number(`1e${n}`));
    assert.deepEqual(call('power', 10, range(0, decades)), powersOfTen);
    assert.deepEqual(call('log10', powersOfTen), range(0, decades));
    assert.deepEqual(call('log10', [0.1, 0.01, 0.001, 1e-6]), [-1, -2, -3, -6]);
    const integers = range(-roots, roots);
    const cubes = integers.map((n) => n * n * n);
    assert.deepEqual(call('cbrt', cubes), integers);
    assert.deepEqual(call('power', integers, 3), cubes);
    assert.deepEqual(call('power', [-3, 7, 4, 9], [5, 8, 1.5, 2.5]), [-243, 5764801, 8, 243]);
    assert.deepEqual(call('hypot', [3, 5, 0], [4, 12, 0]), [5, 13, 0]);
    for (const name of ['exp', 'cos', 'cosh', 'sinc', 'i0']) assert.deepEqual(call(name, [0]), [1]);
    for (const name of ['log', 'arccos', 'arccosh']) assert.deepEqual(call(name, [1]), [0]);
  });
}

test('well-known values are the nearest doubles', () => {
  const { E, LN2, LN10, PI } = Math;
  assert.deepEqual([np.exp(1), np.log(E), np.log(2), np.log(10)], [E, 1, LN2, LN10]);
  assert.deepEqual([np.sin(PI / 2), np.cos(PI), np.sin(PI)], [1, -1, 1.2246467991473532e-16]);
  assert.deepEqual([np.arcsin(1), np.arccos(-1), np.arctan(1)], [PI / 2, PI, PI / 4]);
  assert.deepEqual([np.arctan2(0, -1), np.arctan2(-1, 0)], [PI, -PI / 2]);
  assert.equal(np.angle(new np.Complex(1, 1), true), 45);
});

test('hypot does not overflow, at any length', () => {
  for (const length of range(1, 70)) {
    const results = np.hypot(new Float64Array(length).fill(1e200), 1e200).tolist();
    assert.deepEqual(results, Array(length).fill(1.414213562373095e200));
  }
});

test('a power is the same whether the exponent is one number or many', () => {
  const bases = Float64Array.from(range(1, 500), (n) => n / 7);
  for (const exponent of [2, 3, 4, 0.5, -1, 2.2]) {
    const exponents = new Float64Array(bases.length).fill(exponent);
    assert.deepEqual(np.power(bases, exponent).tolist(), np.power(bases, exponents).tolist());
  }
});

test('a whole exponent does not wrap an image, and a bigint does', () => {
  const image = np.array([200], 'uint8');
  assert.deepEqual(image.power(2).tolist(), [40000]);
  assert.deepEqual(image.power(2n).tolist(), [64]);
});

test('a negative integer exponent is rejected before anything is written', () => {
  const bases = new Int32Array(20_000).fill(3);
  const exponents = new Int16Array(20_000).fill(2).fill(-1, -1);
  const out = np.array(bases);
  assert.throws(() => np.power(bases, exponents, { out }), { name: 'ValueError', message: /-1/ });
  assert.deepEqual(out.toTypedArray(), bases);
  np.power(bases, exponents, { out, where: np.greater(exponents, 0) });
  assert.deepEqual(out.get('-2:').tolist(), [9, 3]);
});
