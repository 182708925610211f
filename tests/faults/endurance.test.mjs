import assert from 'node:assert/strict';
import { test } from 'node:test';
import { np } from '../support/internals.mjs';
import { ROUNDS } from './random.mjs';
import { CALLS } from './valid-calls.mjs';

test('RSS stays flat through a long mixed workload that frees nothing', (t) => {
  const image = np.random.default_rng(1).random([300, 300]);
  const calls = Object.values(CALLS);
  const peaks = [];
  for (let quarter = 0; quarter < 4; quarter++) {
    let peak = 0;
    for (let round = 0; round < 15 * ROUNDS; round++) {
      for (const [i, [fn, makeArguments]] of calls.entries()) {
        fn(...makeArguments());
        if (i % 10 === 0) image.get(`${round % 100}:`).multiply(i);
        if (i % 50 === 0) peak = Math.max(peak, process.memoryUsage.rss());
      }
    }
    peaks.push(Math.round(peak / 1e6));
  }
  t.diagnostic(`peak RSS in each quarter: ${peaks.join(', ')} MB`);
  assert.ok(peaks[3] < 1.25 * peaks[1] && peaks[3] < 600, `${peaks} MB`);
});
