import type { ArrayState } from './array-state.js';
import { discard, raiseBudget, raiseBudgetUpToLimit, residents } from './residency.js';

// Past these, a scope stops tracking arrays, so that a long loop inside one also runs in bounded memory.
// They still count as freed when it ends, but their bytes are left to the garbage collector.
const MAX_ARRAYS = 2 ** 16;
const MAX_EVICTED_BYTES = 96 * 2 ** 20;
const MAX_SHORT_SCOPE_ARRAYS = 256;
const MAX_SCOPE_BUDGET = 16 * 2 ** 20;

/** The lifetime of arrays. They are freed once it is closed. */
export class Lifetime {
  closed: boolean;
  /** Empty for the lifetimes that no scope ends. */
  arrays: ArrayState[] | null;
  evictedAtLastSweep = residents.evictedBytes;
  wasSwept = false;
  readonly addedAtStart = residents.addedBytes;

  constructor(closed: boolean, arrays: ArrayState[] | null) {
    this.closed = closed;
    this.arrays = arrays;
  }
}

const freed = new Lifetime(true, null);
export const unscoped = new Lifetime(false, null);
let current = unscoped;

/** Gives a new array the lifetime of the innermost scope. */
export function adopt(array: ArrayState): void {
  const lifetime = current;
  const arrays = lifetime.arrays;
  array.lifetime = lifetime;
  if (arrays === null) return;
  if (
    arrays.length >= MAX_ARRAYS ||
    residents.evictedBytes - lifetime.evictedAtLastSweep > MAX_EVICTED_BYTES
  ) {
    lifetime.arrays = arrays
      .slice(-MAX_ARRAYS / 2)
      .filter(({ storage }) => storage?.backingView === null);
    lifetime.wasSwept ||= residents.evictedBytes > lifetime.evictedAtLastSweep;
    lifetime.evictedAtLastSweep = residents.evictedBytes;
  }
  lifetime.arrays?.push(array);
}

/** True if the innermost scope has made few arrays so far, and so is likely to free them soon. */
export function isInShortScope(): boolean {
  return current.arrays !== null && current.arrays.length < MAX_SHORT_SCOPE_ARRAYS;
}

export function free(array: ArrayState): void {
  const { storage } = array;
  array.storage = null;
  array.lifetime = freed;
  if (storage !== null && --storage.arrayCount === 0) discard(storage);
}

/** Makes `lifetime` that of new arrays, and returns the one that was. */
export function switchLifetime(lifetime: Lifetime): Lifetime {
  const outer = current;
  current = lifetime;
  return outer;
}

export function closeLifetime(lifetime: Lifetime): void {
  for (const array of lifetime.arrays as ArrayState[]) {
    if (array.lifetime === lifetime) free(array);
  }
  // The next iteration's temporaries should stay resident until they are freed.
  raiseBudgetUpToLimit(
    Math.min(2 * (residents.addedBytes - lifetime.addedAtStart), MAX_SCOPE_BUDGET),
  );
  if (lifetime.wasSwept) raiseBudget(MAX_EVICTED_BYTES);
  lifetime.arrays = null;
  lifetime.closed = true;
}
