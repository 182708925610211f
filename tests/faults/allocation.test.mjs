// Every function, with each of its allocations failing in turn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serializeResult } from '../../benchmarks/fingerprint.mjs';
import { getAllocatedBytes, np, wasm } from '../support/internals.mjs';
import { ROUNDS } from './random.mjs';
import { CALLS } from './valid-calls.mjs';

const FAIL_PERMANENTLY = 2 ** 30;
/** After this many of a call's allocations, only a sample of the rest is made to fail. */
const EXHAUSTIVE_ALLOCATION_COUNT = 40 * ROUNDS;

/** Returns whether any allocation failed, and the call's error or its serialized result. */
function runWithFailures([fn, makeArguments], successCount, failureCount) {
  return np.scope(() => {
    np.random.seed(1);
    const args = makeArguments();
    wasm.dropCaches();
    wasm.planAllocationFailures(successCount, failureCount);
    let outcome;
    try {
      outcome = fn(...args);
    } catch (error) {
      outcome = error;
    }
    const didFail = wasm.planAllocationFailures(0, 0) < failureCount;
    return [didFail, outcome instanceof Error ? outcome : serializeResult([outcome, args])];
  });
}

test('a failed allocation gives MemoryError or succeeds on retry, with no leak or corruption', (t) => {
  const faults = new Map();
  let injectedCount = 0;
  for (const [name, call] of Object.entries(CALLS)) {
    if (/^(empty|spec$)/.test(name)) continue; // these have no values to compare
    const [, expected] = runWithFailures(call, 0, 0);
    assert.ok(!(expected instanceof Error), `${name}: ${expected}`);
    const allocatedBytes = getAllocatedBytes();
    for (
      let successCount = 0;
      ;
      successCount += successCount < EXHAUSTIVE_ALLOCATION_COUNT ? 1 : successCount >> 2
    ) {
      const [didFail, failedOutcome] = runWithFailures(call, successCount, FAIL_PERMANENTLY);
      if (!didFail) break;
      injectedCount++;
      const isExpected = (outcome) => `${outcome}` === `${expected}`;
      if (!(failedOutcome instanceof np.MemoryError || isExpected(failedOutcome)))
        faults.set(name, `allocation ${successCount}: ${failedOutcome}`);
      const [, retried] = runWithFailures(call, successCount, 1);
      if (!isExpected(retried))
        faults.set(`${name}, retried`, `allocation ${successCount}: ${retried}, not ${expected}`);
    }
    if (getAllocatedBytes() !== allocatedBytes)
      faults.set(`${name} leaks`, getAllocatedBytes() - allocatedBytes);
  }
  t.diagnostic(`${injectedCount} allocations failed`);
  assert.equal([...faults].join('\n'), '');
});
