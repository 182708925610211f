// The members of NDArray that skip the wasm call for an element or a basic slice. Each passes every
// other case, and every error, to the operator that the registry declares.
import { Head } from '../generated/enums.js';
import { arrayMethods } from '../generated/NDArray.js';
import { type ArrayState, countElements } from '../memory/array-state.js';
import { StorageView } from '../memory/recipe.js';
import type { Storage } from '../memory/storage.js';
import { frame } from '../runtime/frame.js';
import { findElement, findFlatElement, findView, NOT_FOUND } from './basic-index.js';
import { copyElements, readElement, writeElement } from './elements.js';
import { getState, NDArray } from './ndarray.js';

/** Null for a spec, and where a call would throw. */
function getUsableStorage({ storage, lifetime }: ArrayState): Storage | null {
  if (storage === null || lifetime.closed || frame.busy) return null;
  return storage.isExternal && storage.isTruncated ? null : storage;
}

/** The operators also take a typed array or a list as their receiver. */
const findState = (self: unknown): ArrayState | null =>
  self instanceof NDArray ? getState(self) : null;

const isArray = (value: unknown): boolean =>
  value instanceof NDArray || ArrayBuffer.isView(value) || Array.isArray(value);

export const fastPaths = {
  get(this: NDArray, ...index: unknown[]): unknown {
    const state = findState(this);
    const storage = state && getUsableStorage(state);
    if (state !== null && storage !== null) {
      const offset = findElement(state, index, index.length);
      if (offset !== NOT_FOUND) {
        const element = readElement(storage, state.head, offset);
        if (element !== undefined) return element;
      }
      const view = findView(state, index, index.length);
      if (view !== null) return new NDArray(storage, view.head, view.offset, view.layout);
    }
    return arrayMethods.get.apply(this, index);
  },

  set(this: NDArray, ...indexAndValue: unknown[]): unknown {
    const state = findState(this);
    const storage = state && getUsableStorage(state);
    const count = indexAndValue.length - 1;
    if (
      state !== null &&
      storage !== null &&
      count >= 0 &&
      storage.recipe === null &&
      storage.snapshot === null &&
      state.head >> Head.ReadOnlyShift === 0
    ) {
      const value = indexAndValue[count];
      const isReal = typeof value === 'number' || typeof value === 'boolean';
      const offset = isReal ? findElement(state, indexAndValue, count) : NOT_FOUND;
      if (offset !== NOT_FOUND && writeElement(storage, state.head, offset, +(value as number)))
        return;
      const view = isReal || isArray(value) ? findView(state, indexAndValue, count) : null;
      if (view !== null) {
        if (value instanceof NDArray && copyElements(storage, view, getState(value))) return;
        return arrayMethods.set.call(new StorageView(storage, view), value);
      }
    }
    return arrayMethods.set.apply(this, indexAndValue);
  },

  item(this: NDArray, ...index: unknown[]): unknown {
    const state = findState(this);
    const storage = state && getUsableStorage(state);
    if (state !== null && storage !== null) {
      let offset = NOT_FOUND;
      if (index.length === 1) offset = findFlatElement(state, index[0]);
      else if (index.length > 1) offset = findElement(state, index, index.length);
      else if (countElements(state.layout) === 1) offset = state.offset;
      const element = offset === NOT_FOUND ? undefined : readElement(storage, state.head, offset);
      if (element !== undefined) return element;
    }
    return arrayMethods.item.apply(this, index);
  },
};

export function getTranspose(array: NDArray): NDArray {
  const state = getState(array);
  const storage = getUsableStorage(state);
  if (storage === null) return array.transpose();
  const ndim = state.layout.length >> 1;
  const layout = new Array<number>(2 * ndim);
  for (let axis = 0; axis < ndim; axis++) {
    layout[ndim - 1 - axis] = state.layout[axis] as number;
    layout[2 * ndim - 1 - axis] = state.layout[ndim + axis] as number;
  }
  return new NDArray(storage, state.head, state.offset, layout);
}
