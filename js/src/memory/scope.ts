import { getLiveState, getState, NDArray } from '../array/ndarray.js';
import { ensureBytes } from '../graph/evaluate.js';
import { evaluateTogether } from '../graph/materialize.js';
import { describeValue } from '../runtime/errors.js';
import { requireIdle } from '../runtime/frame.js';
import { findArrays } from './find-arrays.js';
import { adopt, closeLifetime, Lifetime, switchLifetime, unscoped } from './lifetime.js';
import { removeRecipe } from './residency.js';
import type { Storage } from './storage.js';

/** Takes an array out of every enclosing scope, as for a cache or an outer variable. */
export function keep(a: NDArray): NDArray {
  if (!(a instanceof NDArray))
    throw new TypeError(`keep: a must be an NDArray, but got ${describeValue(a)}`);
  getLiveState(a, 'keep').lifetime = unscoped;
  return a;
}

/** Moves the arrays in a scope's result to the enclosing scope, and returns their computed buffers that have recipes. */
function keepReturned(result: unknown, ending: Lifetime): Storage[] {
  if (typeof result !== 'object') return [];
  const withRecipes: Storage[] = [];
  for (const array of findArrays(result)) {
    const state = getState(array);
    if (state.lifetime !== ending) continue;
    adopt(state);
    if (state.storage?.recipe) withRecipes.push(state.storage);
  }
  if (withRecipes.length !== 0) evaluateTogether(withRecipes);
  return withRecipes;
}

/** A result must not retain a buffer that the scope has freed. */
function removeRecipeOfFreedSources(storage: Storage): void {
  if (!storage.recipe?.sources.some((source) => source.storage.arrayCount === 0)) return;
  ensureBytes(storage);
  removeRecipe(storage);
}

/**
 * Calls `fn`, then frees every array made inside it that it does not return, alone or inside lists,
 * Maps, Sets and objects. If `fn` returns a promise, nothing is freed.
 */
export function scope<Result>(fn: () => Result): Result {
  if (typeof fn !== 'function')
    throw new TypeError(`scope: fn must be a function, but got ${describeValue(fn)}`);
  requireIdle('scope');
  const inner = new Lifetime(false, []);
  const outer = switchLifetime(inner);
  let result: Result;
  try {
    result = fn();
  } catch (error) {
    closeLifetime(inner);
    throw error;
  } finally {
    switchLifetime(outer);
  }
  if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
    inner.arrays = null;
  } else {
    let withRecipes: Storage[];
    try {
      withRecipes = keepReturned(result, inner);
    } finally {
      closeLifetime(inner);
    }
    withRecipes.forEach(removeRecipeOfFreedSources);
  }
  return result;
}
