// Remembers the steps that C++ planned for each ufunc, so that a loop defers its calls without wasm.
// A plan depends only on the dtypes and layouts of the arrays, and on the values of the numbers.
import { findOwnState, NDArray } from '../array/ndarray.js';
import type { DeferredStep } from '../call/read-result.js';
import type { Signature } from '../call/signature.js';
import { type ArrayState, canCapture, countElements } from '../memory/array-state.js';
import { markConsumed, markUsed } from '../memory/residency.js';
import { frame } from '../runtime/frame.js';
import { haveSameLayout } from './expression.js';
import { getMinDeferredSize } from './settings.js';

const MAX_ENTRIES = 16;
/** A larger call takes too long for its planning to matter. */
const MAX_ELEMENTS = 2 ** 17;

type Key = Pick<ArrayState, 'head' | 'layout'> | number;

export interface CachedStep {
  keys: Key[];
  /** Its inputs are constants, and null for arrays. */
  step: Omit<DeferredStep, 'inputs'> & { inputs: (DeferredStep['inputs'][number] | null)[] };
}

const findState = (value: unknown): ArrayState | null =>
  typeof value === 'object' && value !== null ? findOwnState(value) : null;

/** Null unless `value` is a live array whose buffer a recipe may refer to. */
function findCapturableState(value: unknown): ArrayState | null {
  const state = findState(value);
  if (state === null || state.storage === null || state.lifetime.closed) return null;
  return canCapture(state.storage, state) ? state : null;
}

/** Tests the first array, so that small calls skip the search. */
function hasCacheableSize(values: unknown[]): boolean {
  const state = findState(typeof values[0] === 'number' ? values[1] : values[0]);
  const size = state === null ? -1 : countElements(state.layout);
  return size >= getMinDeferredSize() && size <= MAX_ELEMENTS;
}

function matchesKey(key: Key, value: unknown): boolean {
  if (typeof key === 'number') return Object.is(key, value);
  const state = findState(value);
  return state !== null && state.head === key.head && haveSameLayout(state.layout, key.layout);
}

export function findCachedStep({ cachedSteps }: Signature, values: unknown[]): DeferredStep | null {
  if (frame.busy || !hasCacheableSize(values)) return null;
  for (let i = 0; i < cachedSteps.length; i++) {
    const { keys, step } = cachedSteps[i] as CachedStep;
    let matchCount = 0;
    if (keys.length !== values.length) continue;
    while (matchCount < keys.length && matchesKey(keys[matchCount] as Key, values[matchCount]))
      matchCount++;
    if (matchCount === keys.length) return bindInputs(step, values);
  }
  return null;
}

function bindInputs(step: CachedStep['step'], values: unknown[]): DeferredStep | null {
  const inputs = step.inputs.slice();
  for (let i = 0; i < inputs.length; i++) {
    if (inputs[i] !== null) continue;
    const storage = findCapturableState(values[i])?.storage;
    if (!storage) return null;
    if (storage.recipe !== null) markConsumed(storage, storage.recipe);
    if (storage.address !== 0) markUsed(storage);
    inputs[i] = values[i] as NDArray;
  }
  return { loop: step.loop, head: step.head, layout: step.layout, inputs } as DeferredStep;
}

export function cacheStep({ cachedSteps }: Signature, values: unknown[], step: DeferredStep): void {
  if (values.length !== step.inputs.length || !hasCacheableSize(values)) return;
  const keys: Key[] = [];
  const inputs: CachedStep['step']['inputs'] = [];
  for (let i = 0; i < values.length; i++) {
    const [value, input] = [values[i], step.inputs[i] as DeferredStep['inputs'][number]];
    const state = input === value ? findCapturableState(value) : null;
    if (state === null && (typeof value !== 'number' || input instanceof NDArray)) return;
    keys.push(state === null ? (value as number) : { head: state.head, layout: state.layout });
    inputs.push(state === null ? input : null);
  }
  const { loop, head, layout } = step;
  if (cachedSteps.unshift({ keys, step: { loop, head, layout, inputs } }) > MAX_ENTRIES)
    cachedSteps.pop();
}
