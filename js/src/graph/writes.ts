// A write to a buffer must not change what a recipe reads of it. The old contents are either copied,
// or left to the buffer's old recipe. The write itself is then the new recipe, so that a loop of
// in-place updates copies only once in many steps.
import { getState, NDArray } from '../array/ndarray.js';
import type { Signature } from '../call/signature.js';
import type { Recipe } from '../memory/recipe.js';
import { copyStorage, releaseRecipe } from '../memory/residency.js';
import { Storage } from '../memory/storage.js';
import { evaluateUnconsumedReaders } from './defer.js';
import { callWithValues, ensureBytes } from './evaluate.js';
import { recordCall } from './record.js';
import { retainRecipe } from './retention.js';
import { getMinRecipeBytes } from './settings.js';

function isTracked(value: unknown): boolean {
  if (!(value instanceof NDArray)) return false;
  const { storage } = getState(value);
  return storage !== null && (storage.recipe !== null || storage.snapshot !== null);
}

/** True if the call may write to a buffer that has a recipe, or that a recipe reads. */
export function hasTrackedOutput({ outputIndices }: Signature, values: unknown[]): boolean {
  for (let i = 0; i < outputIndices.length; i++) {
    const value = values[outputIndices[i] as number];
    if (Array.isArray(value) ? value.some(isTracked) : isTracked(value)) return true;
  }
  return false;
}

function markArgumentsConsumed(values: unknown[], variadicIndex: number): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (i === variadicIndex) markArgumentsConsumed(value as unknown[], -1);
    const recipe = value instanceof NDArray ? getState(value).storage?.recipe : null;
    if (recipe) recipe.isConsumed = true;
  }
}

/** Adds the distinct tracked buffers among outputs to `targets`, and returns the number of outputs. */
function collectTargets(output: unknown, targets: Storage[]): number {
  if (Array.isArray(output)) {
    for (const item of output) if (isTracked(item)) collectTargets(item, targets);
    return output.length;
  }
  if (isTracked(output)) {
    const storage = getState(output as NDArray).storage as Storage;
    if (!targets.includes(storage)) targets.push(storage);
  }
  return output === undefined || output === null ? 0 : 1;
}

/** An assignment, or an elementwise call with `out`. Other writes may be slow to repeat. */
const isCheapWrite = ({ isPure, isElementwise, firstOutputIndex }: Signature): boolean =>
  isPure && (isElementwise || firstOutputIndex === 0);

/** Gives the buffer's snapshot the Storage `old`. */
function detachSnapshot(storage: Storage, old: Storage): void {
  old.snapshot = storage.snapshot;
  if (old.snapshot !== null) old.snapshot.storage = old;
  storage.snapshot = null;
}

/** Leaves the old contents of a buffer that has been written to its old recipe. */
function detachRecipe(storage: Storage, recipe: Recipe): void {
  storage.recipe = null;
  if (storage.snapshot === null) {
    releaseRecipe(recipe);
    return;
  }
  const old = new Storage(0, storage.byteLength, null);
  old.recipe = recipe;
  recipe.isConsumed = true;
  detachSnapshot(storage, old);
}

export function callWithTrackedOutput(signature: Signature, values: unknown[]): unknown {
  const targets: Storage[] = [];
  let outputCount = 0;
  for (const index of signature.outputIndices)
    outputCount += collectTargets(values[index], targets);
  markArgumentsConsumed(values, signature.variadicIndex);
  const locked: Recipe[] = [];
  let log: Recipe | null = null;
  let result: unknown;
  try {
    for (let i = 0; i < targets.length; i++) {
      const target = targets[i] as Storage;
      ensureBytes(target);
      if (target.recipe !== null) {
        target.recipe.isLocked = true;
        locked.push(target.recipe);
      }
      if (target.snapshot !== null) evaluateUnconsumedReaders(target.snapshot);
    }
    const first = targets[0] as Storage;
    const isStillTracked = first.recipe !== null || first.snapshot !== null;
    if (
      isCheapWrite(signature) &&
      outputCount === 1 &&
      isStillTracked &&
      first.byteLength >= getMinRecipeBytes()
    )
      log = recordCall(signature, values, first, signature.outputIndices[0] as number);
    for (let i = 0; i < targets.length; i++) {
      const target = targets[i] as Storage;
      if (target.recipe === null && target.snapshot !== null)
        detachSnapshot(target, copyStorage(target));
    }
    result = callWithValues(signature, values);
  } catch (error) {
    if (log !== null) releaseRecipe(log);
    throw error;
  } finally {
    for (const recipe of locked) recipe.isLocked = false;
  }
  for (const target of targets) if (target.recipe !== null) detachRecipe(target, target.recipe);
  if (log !== null) {
    log.isConsumed = true;
    retainRecipe(targets[0] as Storage, log);
  }
  return result;
}
