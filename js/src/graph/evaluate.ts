// Gives bytes to the buffers that have only a recipe, and fuses pending steps into their consumers.
import { getState, type NDArray } from '../array/ndarray.js';
import { type Callable, call, NEVER_DEFER } from '../call/call.js';
import { describeOperator } from '../call/description.js';
import { argumentFacts } from '../call/operands.js';
import { NEEDS_VALUES } from '../call/read-result.js';
import { Signature } from '../call/signature.js';
import { corePackage, internalIndices } from '../generated/packages.js';
import { free } from '../memory/lifetime.js';
import {
  Capture,
  getPendingRecipe,
  type Recipe,
  type RecordedCall,
  type Step,
  StorageView,
} from '../memory/recipe.js';
import { copyStorage, moveBytes, raiseBudget, removeRecipe } from '../memory/residency.js';
import type { Storage } from '../memory/storage.js';
import { Expression, haveSameLayout, MAX_LEAVES, MAX_OUTPUTS, MAX_STEPS } from './expression.js';
import { retainRecipe } from './retention.js';

/** The site hashes of steps that were fused away and then needed again. They are stored next time. */
const reusedSites = new Set<number>();
const MAX_REUSED_SITES = 4096;
// Deferring a function gains nothing while its results are not fused, so it is then tried only rarely.
const MIN_UNFUSED_COUNT = 8;
const EAGER_CALL_COUNT = 64;
/** How many dropped buffers are being computed again, one for another. */
let restoreDepth = 0;
let evaluator: Callable | undefined;

export const mixHash = (hash: number, value: number): number =>
  Math.imul(hash ^ value, 0x2c1b3c6d) ^ (hash >>> 15);

/** True if a view of a pending buffer is the array that its step computes. */
function isWholeResult(view: Omit<StorageView, 'storage'>, { head, layout }: Step): boolean {
  return (
    view.offset === 0 && (view.head & 0xffffff) === head && haveSameLayout(view.layout, layout)
  );
}

/** Computes dropped leaves, and cuts the graph where it is too large for one pass. */
function buildExpression(roots: Storage[]): Expression | null {
  const expression = new Expression(roots);
  const { steps, leaves } = expression;
  if (leaves.length > MAX_LEAVES || steps.length > MAX_STEPS) {
    evaluateSteps([steps[(steps.length - 1) >> 1] as Storage]);
    return null;
  }
  let isComplete = true;
  for (let i = 0; i < leaves.length; i++) {
    const { storage } = leaves[i] as StorageView;
    if (storage.hasBytes) continue;
    restoreBytes(storage);
    isComplete = false;
  }
  return isComplete ? expression : null;
}

/** The steps that other readers will need, as far as can be told. */
function listSharedSteps({ steps }: Expression, consumerHash: number): Storage[] {
  return steps.filter(({ recipe, snapshot }) => {
    if (snapshot !== null && snapshot.pendingReaderCount > snapshot.visitedReaderCount) return true;
    return restoreDepth === 0 && reusedSites.has(mixHash((recipe as Recipe).hash, consumerHash));
  });
}

/** `isUnfused` says that the expression is one step, which was stored. */
function markEvaluated({ steps }: Expression, consumerHash: number, isUnfused: boolean): void {
  for (let i = 0; i < steps.length; i++) {
    const { recipe } = steps[i] as Storage;
    if (recipe === null || recipe.wasEvaluated) continue;
    recipe.siteHash = mixHash(recipe.hash, consumerHash);
    recipe.markEvaluated();
    const { signature } = recipe.step as Step;
    signature.unfusedCount = isUnfused ? signature.unfusedCount + 1 : 0;
    if (signature.unfusedCount >= MIN_UNFUSED_COUNT)
      signature.remainingEagerCalls = EAGER_CALL_COUNT;
  }
}

function takeBytes(result: NDArray, target: Storage): void {
  const state = getState(result);
  moveBytes(state.storage as Storage, target);
  free(state);
}

/** Computes buffers in one pass. Their recipes are steps of one shape, at most MAX_OUTPUTS. */
export function evaluateSteps(buffers: Storage[]): void {
  evaluator ??= {
    ...new Signature(describeOperator(corePackage, internalIndices._evaluate)),
    name: 'materialize',
  };
  for (;;) {
    const roots = buffers.filter((storage) => !storage.hasBytes && storage.recipe !== null);
    if (roots.length === 0) return;
    const expression = buildExpression(roots);
    if (expression === null) continue;
    const { hash } = (roots[0] as Storage).recipe as Recipe;
    const shared = listSharedSteps(expression, hash).filter((storage) => !roots.includes(storage));
    const chosen = [...roots, ...shared.slice(roots.length - MAX_OUTPUTS || shared.length)];
    // In the order of the steps, so that each recipe is measured after those of its inputs.
    const outputs =
      chosen.length === 1 ? chosen : expression.steps.filter((each) => chosen.includes(each));
    const views = outputs.map((storage) => {
      const { head, layout } = (storage.recipe as Recipe).step as Step;
      return new StorageView(storage, { head, offset: 0, layout });
    });
    const wasConsumed = outputs.map(({ recipe }) => (recipe as Recipe).isConsumed);
    const results = call(evaluator, [views], NEVER_DEFER, expression);
    if (results === NEEDS_VALUES) continue;
    for (const { recipe } of roots) learnFromReuse(recipe as Recipe);
    markEvaluated(expression, hash, expression.steps.length === 1);
    outputs.forEach((storage, i) => {
      const recipe = storage.recipe as Recipe;
      takeBytes((results as NDArray[])[i] as NDArray, storage);
      recipe.isConsumed = wasConsumed[i] as boolean;
      recipe.wasMaterialized = true;
    });
    for (const storage of outputs)
      if (storage.recipe !== null) retainRecipe(storage, storage.recipe);
    return;
  }
}

function learnFromReuse({ wasEvaluated, wasMaterialized, siteHash }: Recipe): void {
  if (!wasEvaluated || wasMaterialized || restoreDepth > 0) return;
  if (reusedSites.size === MAX_REUSED_SITES) reusedSites.clear();
  reusedSites.add(siteHash);
}

function replaceCaptures(value: unknown, getStorage: (capture: Capture) => Storage): unknown {
  if (value instanceof Capture) return new StorageView(getStorage(value), value);
  return Array.isArray(value) ? value.map((item) => replaceCaptures(item, getStorage)) : value;
}

function repeatCall(
  storage: Storage,
  { signature, values, base, outputIndex }: RecordedCall,
): void {
  let copy: Storage | undefined;
  if (base !== null) {
    ensureBytes(base.storage);
    copy = copyStorage(base.storage);
  }
  const result = callWithValues(
    signature,
    values.map((value, i) =>
      replaceCaptures(value, ({ snapshot }) =>
        i === outputIndex ? (copy as Storage) : snapshot.storage,
      ),
    ),
  );
  if (copy === undefined || signature.advancesState) takeBytes(result as NDArray, storage);
  else moveBytes(copy, storage);
}

/** Computes a dropped buffer again. It has proved to be alive, so it loses its recipe. */
function restoreBytes(storage: Storage): void {
  const recipe = storage.recipe as Recipe;
  if (restoreDepth === 0) raiseBudget(2 * storage.byteLength);
  restoreDepth++;
  try {
    if (recipe.call === null) evaluateSteps([storage]);
    else repeatCall(storage, recipe.call);
    removeRecipe(storage);
  } finally {
    restoreDepth--;
  }
}

/** They last until the next call. */
export function ensureBytes(storage: Storage): void {
  if (storage.hasBytes) return;
  if (getPendingRecipe(storage) === null) restoreBytes(storage);
  else evaluateSteps([storage]);
}

/** A step is fused once, and as a whole. */
export function isFusible(storage: Storage, view: Omit<StorageView, 'storage'>): boolean {
  const recipe = getPendingRecipe(storage);
  return recipe !== null && !recipe.wasEvaluated && isWholeResult(view, recipe.step as Step);
}

/** Computes those of a consumer's pending operands that it cannot fuse, or else returns their graph. */
function planConsumer(signature: Signature, pending: StorageView[]): Expression | null {
  const roots: Storage[] = [];
  const unfused: Storage[] = [];
  for (const view of pending)
    (signature.fusesOperands && isFusible(view.storage, view) ? roots : unfused).push(view.storage);
  for (const storage of unfused) ensureBytes(storage);
  if (unfused.length > 0) return null;
  const expression = buildExpression(roots);
  const shared =
    expression === null ? undefined : listSharedSteps(expression, signature.address).at(-1);
  if (shared === undefined) return expression;
  evaluateSteps([shared]);
  return null;
}

/** Runs a call that has just returned NEEDS_VALUES. */
export function resumeCall(signature: Signature, values: unknown[]): unknown {
  for (;;) {
    const expression = planConsumer(signature, argumentFacts.pending);
    const result = call(signature, values, NEVER_DEFER, expression);
    if (result === NEEDS_VALUES) continue;
    if (expression !== null) markEvaluated(expression, signature.address, false);
    return result;
  }
}

/** Runs a call at once, whatever its arguments have yet to compute. */
export function callWithValues(signature: Signature, values: unknown[]): unknown {
  const result = call(signature, values);
  return result === NEEDS_VALUES ? resumeCall(signature, values) : result;
}
