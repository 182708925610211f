import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';
import {
  computeFingerprint,
  haveSameShapes,
  haveSameValues,
  serializeResult,
} from '../../benchmarks/fingerprint.mjs';

function isMatch(a, b) {
  const summaries = [a, b].map(computeFingerprint);
  return haveSameValues(...summaries) && haveSameShapes(...summaries);
}

test('result checks detect a change of sign, position, NaN or shape', () => {
  for (const [a, b] of [
    [
      [1, -2, NaN],
      [-1, 2, 0],
    ],
    [
      [1, 2],
      [1, -2],
    ],
    [
      [NaN, 0],
      [0, NaN],
    ],
    [[NaN], [Infinity]],
    [[Infinity], [-Infinity]],
    [
      [1e300, 1],
      [1e300, 2],
    ],
    [np.arange(8), [7, 1, 2, 3, 4, 5, 6, 0]],
    [np.ones([2, 3]), np.ones([3, 2])],
  ]) {
    assert.ok(isMatch(a, a) && !isMatch(a, b), `${a} and ${b}`);
    assert.notEqual(serializeResult(a), serializeResult(b));
  }
});

test('a fingerprint tolerates rounding, and a serialized result does not', () => {
  const exact = np.linspace(-3, 3, 1000);
  const rounded = exact.astype('float32').astype('float64');
  assert.ok(isMatch(exact, rounded));
  assert.notEqual(serializeResult(exact), serializeResult(rounded));
});
