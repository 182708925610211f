import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const formatWithSavetxt = (array) =>
  new TextDecoder()
    .decode(np.savetxt(null, array, '%s'))
    .trim()
    .split('\n');
const getSignificantDigits = (text) => text.replace(/e.*|\./g, '').replace(/^0+|0+$/g, '');

test("savetxt's %s has the engine's shortest digits at every float64 exponent", () => {
  const values = [];
  for (let exponent = -1074; exponent < 1024; exponent++)
    for (const factor of [1, 1 + 2 ** -52, Math.SQRT2, 2 - 2 ** -52])
      values.push(factor * 2 ** exponent);
  const texts = formatWithSavetxt(np.array(values));
  assert.deepEqual(texts.map(Number), values);
  assert.deepEqual(
    texts.map(getSignificantDigits),
    values.map((value) => getSignificantDigits(value.toExponential())),
  );
});

test("printing and savetxt give NumPy's digits at the limits of float16 and float32", () => {
  for (const [dtype, value, expected] of [
    ['float16', 2 ** -24, '6e-08'],
    ['float16', 2 ** -14, '6.104e-05'],
    ['float16', 2 ** -6, '0.01563'],
    ['float16', 65504, '6.55e+04'],
    ['float32', 0, '0.0'],
    ['float32', 2 ** -149, '1e-45'],
    ['float32', 2 ** -126, '1.1754944e-38'],
    ['float32', 2 ** 87, '1.5474251e+26'],
    ['float32', (2 - 2 ** -23) * 2 ** 127, '3.4028235e+38'],
  ]) {
    assert.equal(String(np.array(value, dtype)), expected);
    assert.deepEqual(formatWithSavetxt(np.array([value], dtype)), [expected]);
  }
});
