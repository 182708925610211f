// Records a call that has run, so that it can be repeated.
import { Complex } from '../array/complex.js';
import { getState, NDArray, wrapView } from '../array/ndarray.js';
import { Slice } from '../array/slice.js';
import type { Signature } from '../call/signature.js';
import { canCapture, countBytes } from '../memory/array-state.js';
import { Capture, Recipe, type Snapshot, type StorageView } from '../memory/recipe.js';
import { isShared, type Storage } from '../memory/storage.js';
import { captureArray } from './defer.js';

const MAX_RECORDED_VALUES = 64;
/** An argument that has to be copied may have this share of the result's bytes. */
const MAX_COPIED_SHARE = 1 / 16;

function canRecord(values: unknown[], target: Storage): boolean {
  const maxCopiedBytes = MAX_COPIED_SHARE * target.byteLength;
  let remaining = Math.max(MAX_RECORDED_VALUES, maxCopiedBytes / 8);
  const isRecordable = (value: unknown): boolean => {
    if (--remaining < 0) return false;
    if (typeof value !== 'object' || value === null || value instanceof Complex) return true;
    if (Array.isArray(value)) return value.length <= remaining && value.every(isRecordable);
    if (value instanceof Slice)
      return [value.start, value.stop, value.step].every((bound) => !(bound instanceof NDArray));
    if (ArrayBuffer.isView(value))
      return 'length' in value && value.byteLength <= maxCopiedBytes && !isShared(value);
    if (!(value instanceof NDArray)) return false;
    const state = getState(value);
    const { storage } = state;
    if (storage === null || state.lifetime.closed) return false;
    if (storage === target || canCapture(storage, state)) return true;
    return countBytes(state) < maxCopiedBytes && !(storage.isExternal && isShared(storage));
  };
  return values.every(isRecordable);
}

/**
 * The recipe of `target`, or null if an argument cannot be kept. `outputIndex` is -1 for a call that
 * made `target`, and otherwise the argument through which the call is about to write to it.
 */
export function recordCall(
  signature: Signature,
  given: unknown[],
  target: Storage,
  outputIndex: number,
): Recipe | null {
  if (!canRecord(given, target)) return null;
  const captures: Capture[] = [];
  const record = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(record);
    if (value instanceof Complex) return new Complex(value.re, value.im);
    if (value instanceof Slice) return new Slice(value.start, value.stop, value.step);
    const array = ArrayBuffer.isView(value) ? wrapView(value) : value;
    if (!(array instanceof NDArray)) return value;
    const state = getState(array) as StorageView;
    const capture = state.storage === target ? new Capture(state) : captureArray(array);
    captures.push(capture);
    return capture;
  };
  const values = given.map(record);
  if (signature.advancesState) {
    const { snapshot } = values[0] as Capture;
    return new Recipe(null, { signature, values, base: snapshot, outputIndex: 0 }, captures);
  }
  const base = outputIndex < 0 ? null : (target.snapshot as Snapshot);
  return new Recipe(null, { signature, values, base, outputIndex }, captures);
}
