import { getLiveState, NDArray } from '../array/ndarray.js';
import { findArrays } from '../memory/find-arrays.js';
import { getPendingRecipe, type Recipe, type Step } from '../memory/recipe.js';
import type { Storage } from '../memory/storage.js';
import { requireIdle } from '../runtime/frame.js';
import { evaluateSteps } from './evaluate.js';
import { haveSameLayout, MAX_OUTPUTS } from './expression.js';

const getLayout = ({ recipe }: Storage): number[] => ((recipe as Recipe).step as Step).layout;

/** Computes those of the buffers that are pending. Neighbors of one shape share a pass. */
export function evaluateTogether(buffers: Iterable<Storage>): void {
  let group: Storage[] = [];
  const flush = (): void => {
    evaluateSteps(group);
    group = [];
  };
  for (const storage of buffers) {
    if (getPendingRecipe(storage) === null || group.includes(storage)) continue;
    const layout = getLayout(storage);
    const [first] = group;
    if (
      first &&
      (group.length === MAX_OUTPUTS ||
        !haveSameLayout(getLayout(first), layout, layout.length >> 1))
    )
      flush();
    if (getPendingRecipe(storage) !== null) group.push(storage);
  }
  if (group.length > 0) flush();
}

/**
 * Computes the arrays now, together, and returns the first argument. It also finds the arrays inside
 * lists and objects. No program needs it, except to be timed.
 */
export function materialize<First>(first: First, ...others: unknown[]): First {
  requireIdle('materialize');
  if (others.length === 0 && first instanceof NDArray) {
    const { storage } = getLiveState(first, 'materialize');
    if (storage !== null && getPendingRecipe(storage) !== null) evaluateSteps([storage]);
    return first;
  }
  const arrays: NDArray[] = findArrays(others.length === 0 ? first : [first, ...others]);
  evaluateTogether(arrays.flatMap((array) => getLiveState(array, 'materialize').storage ?? []));
  return first;
}
