// Runs or defers a user's call.
import { getState, NDArray } from '../array/ndarray.js';
import { call, NEVER_DEFER } from '../call/call.js';
import { DeferredStep, NEEDS_VALUES, resultFacts } from '../call/read-result.js';
import type { Signature } from '../call/signature.js';
import { copyStorage } from '../memory/residency.js';
import type { Storage } from '../memory/storage.js';
import { deferStep } from './defer.js';
import { resumeCall } from './evaluate.js';
import { recordCall } from './record.js';
import { retainRecipe } from './retention.js';
import { getMinDeferredSize, getMinRecipeBytes, settings } from './settings.js';
import { cacheStep, findCachedStep } from './step-cache.js';
import { callWithTrackedOutput, hasTrackedOutput } from './writes.js';

/** Timing would slow small calls, so it stops after this many small results in a row. */
const TIMED_CALL_COUNT = 16;
/** Above this multiple of the usual size, deferring costs too little to be skipped. */
const UNFUSED_SIZE_FACTOR = 32;
/** A browser rounds its clock to this. */
const TIMER_MARGIN_MS = 0.1;

function recordResult(signature: Signature, values: unknown[], result: unknown): void {
  const storage = result instanceof NDArray ? getState(result).storage : null;
  if (storage === null || storage.address !== resultFacts.newAddress || storage.arrayCount > 1)
    return;
  const recipe = recordCall(signature, values, storage, -1);
  if (recipe !== null) retainRecipe(storage, recipe);
}

function callOrDefer(signature: Signature, values: unknown[]): unknown {
  let minDeferredSize = signature.isElementwise ? getMinDeferredSize() : NEVER_DEFER;
  if (signature.remainingEagerCalls > 0) {
    signature.remainingEagerCalls--;
    minDeferredSize = settings.minDeferredSize * UNFUSED_SIZE_FACTOR;
  }
  const result = call(signature, values, minDeferredSize);
  if (result instanceof DeferredStep) {
    cacheStep(signature, values, result);
    const array = deferStep(signature, result);
    resultFacts.newBytes = -1;
    return array;
  }
  return result === NEEDS_VALUES ? resumeCall(signature, values) : result;
}

/** Unlike `copy`, it is never itself recorded as a call that reads the changing state. */
function copyState(array: NDArray): NDArray {
  const { storage, head, offset, layout } = getState(array);
  return new NDArray(copyStorage(storage as Storage), head, offset, layout);
}

/** Records the call if repeating it would cost little more than copying its result out of the heap. */
function callTimed(signature: Signature, values: unknown[]): unknown {
  signature.remainingTimedCalls--;
  const state = signature.advancesState ? copyState(values[0] as NDArray) : null;
  const start = performance.now();
  const result = callOrDefer(signature, values);
  const { newBytes } = resultFacts;
  if (newBytes >= getMinRecipeBytes()) {
    signature.remainingTimedCalls = TIMED_CALL_COUNT;
    if (performance.now() - start <= TIMER_MARGIN_MS + newBytes * settings.maxRepeatedMsPerByte)
      recordResult(signature, state === null ? values : [state, ...values.slice(1)], result);
  }
  state?.dispose();
  return result;
}

export function dispatch(signature: Signature, values: unknown[]): unknown {
  if (values.length > signature.firstOutputIndex && hasTrackedOutput(signature, values))
    return callWithTrackedOutput(signature, values);
  const step =
    signature.cachedSteps.length === 0 || signature.remainingEagerCalls > 0
      ? null
      : findCachedStep(signature, values);
  if (step !== null) return deferStep(signature, step);
  if (signature.remainingTimedCalls > 0) return callTimed(signature, values);
  const result = callOrDefer(signature, values);
  if (resultFacts.newBytes >= getMinRecipeBytes() && signature.isPure) {
    if (signature.isElementwise) recordResult(signature, values, result);
    else signature.remainingTimedCalls = TIMED_CALL_COUNT;
  }
  return result;
}
