// Makes a pending array of an elementwise call. Hot loops here and in the other files of this
// directory are indexed, because iterators are slow until the engine has optimized them.
import { getState, NDArray } from '../array/ndarray.js';
import type { DeferredStep } from '../call/read-result.js';
import type { Signature } from '../call/signature.js';
import { canCapture, countBytes, countElements } from '../memory/array-state.js';
import {
  Capture,
  type Constant,
  getPendingRecipe,
  Recipe,
  type Snapshot,
  type Step,
  type StorageView,
} from '../memory/recipe.js';
import { prefersRecipe, removeRecipe } from '../memory/residency.js';
import { Storage } from '../memory/storage.js';
import { evaluateSteps, isFusible, mixHash } from './evaluate.js';
import { createStamp, Expression, haveSameLayout, MAX_LEAVES } from './expression.js';

/** Leaves the rest of a pass for the consumer's other operands. */
const MAX_PENDING_STEPS = 48;
// The most bytes that a pending array may keep alive: for each of its elements, and in all, since
// the buffers of one pass must fit in the heap together.
const MAX_LEAF_BYTES_PER_ELEMENT = 128;
const MAX_LEAF_BYTES = 2 ** 30;
// A result that no call has taken is being kept for later, and is computed once this many newer ones,
// or so many bytes of them, are waiting too.
const MAX_UNCONSUMED = 16;
const MAX_UNCONSUMED_BYTES = 256 * 2 ** 20;

let unconsumed: Storage[] = [];

const isUnconsumed = (storage: Storage): boolean => getPendingRecipe(storage)?.isConsumed === false;

/** Captures a copy of an array whose own buffer a recipe may not refer to. */
export function captureArray(array: NDArray): Capture {
  const state = getState(array) as StorageView;
  if (canCapture(state.storage, state)) return new Capture(state);
  const copy = array.copy('K');
  const capture = new Capture(getState(copy) as StorageView);
  copy.dispose();
  return capture;
}

function estimateGraph(recipe: Recipe, elementCount: number): void {
  const { loop, inputs } = recipe.step as Step;
  recipe.stepCount = 1;
  recipe.leafCount = 0;
  recipe.leafBytes = 0;
  let hash = mixHash(loop[0], elementCount);
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i] as Capture | Constant;
    const storage = input instanceof Capture ? input.snapshot.storage : null;
    const pending = storage === null ? null : getPendingRecipe(storage);
    hash = mixHash(hash, pending !== null ? pending.hash : storage === null ? 1 : 2);
    if (storage === null) continue;
    recipe.stepCount += pending === null ? 0 : pending.stepCount;
    recipe.leafCount += pending === null ? 1 : pending.leafCount;
    recipe.leafBytes += pending === null ? storage.byteLength : pending.leafBytes;
  }
  recipe.hash = hash;
}

const isWithinLimits = ({ stepCount, leafCount, leafBytes }: Recipe, maxBytes: number): boolean =>
  stepCount <= MAX_PENDING_STEPS && leafCount <= MAX_LEAVES && leafBytes <= maxBytes;

/** Computes the largest inputs of a new step until its graph is within the limits. */
function limitGraph(storage: Storage, recipe: Recipe, elementCount: number): void {
  const maxBytes = Math.min(MAX_LEAF_BYTES_PER_ELEMENT * elementCount + 2 ** 16, MAX_LEAF_BYTES);
  for (
    estimateGraph(recipe, elementCount);
    !isWithinLimits(recipe, maxBytes);
    estimateGraph(recipe, elementCount)
  ) {
    // The estimate counts a shared input once for each of its uses.
    const expression = new Expression([storage]);
    recipe.stepCount = expression.steps.length;
    recipe.leafCount = expression.leaves.length;
    recipe.leafBytes = expression.countLeafBytes();
    if (isWithinLimits(recipe, maxBytes)) return;
    const countSteps = (input: Storage): number => getPendingRecipe(input)?.stepCount ?? 0;
    const largest = recipe.captures
      .map(({ snapshot }) => snapshot.storage)
      .reduce((a, b) => (countSteps(b) > countSteps(a) ? b : a));
    if (countSteps(largest) === 0) {
      evaluateSteps([storage]);
      return;
    }
    evaluateSteps([largest]);
  }
}

function trackUnconsumed(storage: Storage): void {
  // The usual case is a chain, in which each result is taken by the next call.
  while (unconsumed.length > 0 && !isUnconsumed(unconsumed[unconsumed.length - 1] as Storage))
    unconsumed.pop();
  if (unconsumed.push(storage) <= 2) return;
  unconsumed = unconsumed.filter(isUnconsumed);
  const countRetained = (): number =>
    unconsumed.reduce((total, { recipe }) => total + (recipe?.leafBytes ?? 0), 0);
  while (
    unconsumed.length > MAX_UNCONSUMED ||
    (unconsumed.length > 2 && countRetained() > MAX_UNCONSUMED_BYTES)
  ) {
    const oldest = unconsumed.shift() as Storage;
    if (!isUnconsumed(oldest)) continue;
    evaluateSteps([oldest]);
    if (!prefersRecipe(oldest)) removeRecipe(oldest);
  }
}

/** Computes the results that no call has taken and that read `snapshot`: they are surely alive. */
export function evaluateUnconsumedReaders(snapshot: Snapshot): void {
  for (let i = 0; i < unconsumed.length; i++) {
    const storage = unconsumed[i] as Storage;
    if (!isUnconsumed(storage)) continue;
    const stamp = createStamp();
    const reads = (recipe: Recipe | null): boolean => {
      if (recipe === null || recipe.visitStamp === stamp || recipe.lastSnapshotId < snapshot.id)
        return false;
      recipe.visitStamp = stamp;
      return recipe.captures.some(
        (each) => each.snapshot === snapshot || reads(getPendingRecipe(each.snapshot.storage)),
      );
    };
    if (reads(storage.recipe)) evaluateSteps([storage]);
  }
}

export function deferStep(
  signature: Signature,
  { loop, head, layout, inputs: given }: DeferredStep,
): NDArray {
  const captures: Capture[] = [];
  const inputs: (Capture | Constant)[] = [];
  for (let i = 0; i < given.length; i++) {
    const input = given[i] as NDArray | Constant;
    if (!(input instanceof NDArray)) {
      inputs.push(input);
      continue;
    }
    const capture = captureArray(input);
    const { storage } = capture.snapshot;
    // A broadcast step is computed once, and not for each repetition.
    if (
      getPendingRecipe(storage) !== null &&
      !(isFusible(storage, capture) && haveSameLayout(capture.layout, layout, layout.length >> 1))
    )
      evaluateSteps([storage]);
    captures.push(capture);
    inputs.push(capture);
  }
  for (let i = 0; i < captures.length; i++) (captures[i] as Capture).snapshot.pendingReaderCount++;
  const storage = new Storage(0, countBytes({ head, layout }), null);
  const recipe = new Recipe({ signature, loop, inputs, head, layout }, null, captures);
  storage.recipe = recipe;
  const array = new NDArray(storage, head, 0, layout);
  storage.owner = array;
  limitGraph(storage, recipe, countElements(layout));
  trackUnconsumed(storage);
  return array;
}
