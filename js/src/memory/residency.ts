// The wasm heap as a cache: the buffers used least recently are evicted, and return when next used.
import { allocate, flushReleases, release } from '../runtime/allocator.js';
import { heap, wasm } from '../runtime/wasm.js';
import { copyOut, evict, finishEviction, fitsInOpenSlab } from './eviction.js';
import type { Capture, Recipe } from './recipe.js';
import { getSpan, Storage } from './storage.js';

// The budget is in bytes, and each buffer counts for this many more, which bounds their number too.
const BUFFER_COST = 16384;
// Small, so that temporaries reuse memory that is still in the cache.
const MIN_BUDGET = 4 * 2 ** 20;
const MAX_BUDGET = 3 * 2 ** 30;
// The share of a buffer by which the budget falls when it is copied out, and when it is dropped. A
// dropped buffer costs more to get back.
const EVICTION_DECAY = 1 / 4;
const DROP_DECAY = 1 / 16;
// The budget holds this many of the latest result, up to the limit.
const MIN_RESIDENT_RESULTS = 8;
const MAX_SPECULATIVE_BUDGET = 256 * 2 ** 20;

/** Both ends of the ring: `newer` is the oldest buffer, and `older` the newest. */
const ring = new Storage(0, 0, null);
ring.older = ring;
ring.newer = ring;

export const residents = { bytes: 0, count: 0, budget: MIN_BUDGET, evictedBytes: 0, addedBytes: 0 };

/** It wraps, to stay a small integer. */
let linkCount = 0;
const LINK_COUNT_MASK = 2 ** 30 - 1;

function link(storage: Storage): void {
  linkCount = (linkCount + 1) & LINK_COUNT_MASK;
  storage.linkIndex = linkCount;
  const newest = ring.older as Storage;
  storage.older = newest;
  storage.newer = ring;
  newest.newer = storage;
  ring.older = storage;
}

function unlink({ older, newer }: Storage): void {
  (older as Storage).newer = newer;
  (newer as Storage).older = older;
}

export function addToLru(storage: Storage): void {
  link(storage);
  residents.bytes += storage.byteLength;
  residents.addedBytes += storage.byteLength + BUFFER_COST;
  residents.count++;
  if (storage.byteLength > MIN_BUDGET / MIN_RESIDENT_RESULTS)
    raiseBudgetUpToLimit(MIN_RESIDENT_RESULTS * storage.byteLength);
}

function removeFromLru(storage: Storage): void {
  unlink(storage);
  storage.older = null;
  storage.newer = null;
  residents.bytes -= storage.byteLength;
  residents.count--;
}

export function markUsed(storage: Storage): void {
  if (storage.newer === ring) return;
  unlink(storage);
  link(storage);
}

/** As `markUsed`, but skips a small buffer that is among the newest, which is cheap to restore. */
export function markUsedApproximately(storage: Storage): void {
  if (storage.byteLength > 4096 || ((linkCount - storage.linkIndex) & LINK_COUNT_MASK) > 64)
    markUsed(storage);
}

export function raiseBudgetUpToLimit(budget: number): void {
  residents.budget = Math.max(residents.budget, Math.min(budget, MAX_SPECULATIVE_BUDGET));
}

/** Raises the budget if the buffer came close to being dropped while it was still needed. */
export function markConsumed(storage: Storage, recipe: Recipe): void {
  recipe.isConsumed = true;
  if (storage.address !== 0 && residents.addedBytes - recipe.lastUse > residents.budget / 2)
    raiseBudgetUpToLimit(residents.budget + storage.byteLength);
  recipe.lastUse = residents.addedBytes;
}

/** Lets a buffer that has bytes be dropped in place of being copied out. */
export function attachRecipe(storage: Storage, recipe: Recipe): void {
  storage.recipe = recipe;
  recipe.lastUse = residents.addedBytes;
}

/** Raises the budget by `bytes` after a premature eviction. */
export function raiseBudget(bytes: number): void {
  residents.budget = Math.min(residents.budget + bytes + BUFFER_COST, MAX_BUDGET);
}

/** Makes an evicted buffer resident, unless the heap is full. */
export function restoreToHeap(storage: Storage): void {
  const address = allocate(storage.byteLength);
  if (address === 0) return;
  heap.bytes.set(getSpan(storage, 0, storage.byteLength), address >>> 0);
  storage.address = address;
  storage.backingView = null;
  addToLru(storage);
  raiseBudget(storage.byteLength);
}

/** Gives the bytes of `source` to `target`, which has none. */
export function moveBytes(source: Storage, target: Storage): void {
  target.address = source.address;
  target.backingView = source.backingView;
  target.backingOffset = source.backingOffset;
  source.address = 0;
  source.backingView = null;
  if (target.address === 0) return;
  removeFromLru(source);
  addToLru(target);
}

/** A new buffer with the bytes of one that has them. */
export function copyStorage(source: Storage): Storage {
  const { byteLength } = source;
  const copy = new Storage(allocate(byteLength), byteLength, null);
  if (copy.address === 0) {
    copy.backingView = copyOut(getSpan(source, 0, byteLength));
  } else {
    heap.bytes.set(getSpan(source, 0, byteLength), copy.address >>> 0);
    addToLru(copy);
  }
  return copy;
}

function releaseBytes(storage: Storage): void {
  removeFromLru(storage);
  release(storage.address);
  storage.address = 0;
}

/** Frees the buffers that nothing but the recipe needed. */
export function releaseRecipe(recipe: Recipe): void {
  recipe.markEvaluated();
  for (let i = 0; i < recipe.captures.length; i++) {
    const { snapshot } = recipe.captures[i] as Capture;
    if (--snapshot.readerCount > 0) continue;
    snapshot.storage.snapshot = null;
    if (snapshot.storage.arrayCount === 0) discard(snapshot.storage);
  }
}

export function removeRecipe(storage: Storage): void {
  const { recipe } = storage;
  storage.recipe = null;
  if (recipe !== null) releaseRecipe(recipe);
}

/**
 * True if the buffer is likely to be garbage, or if keeping its recipe costs no more than keeping its
 * bytes, with each source shared among its readers.
 */
export function prefersRecipe({ recipe, byteLength }: Storage): boolean {
  if (recipe === null || recipe.isConsumed) return recipe !== null;
  let retainedBytes = 0;
  for (const { storage, readerCount } of recipe.sources)
    retainedBytes += storage.byteLength / readerCount;
  return retainedBytes < byteLength;
}

function canDrop(storage: Storage): boolean {
  return (
    prefersRecipe(storage) && !storage.recipe?.isLocked && !storage.snapshot?.pendingReaderCount
  );
}

/** Frees the bytes once no array is left over them, unless a recipe still needs them. */
export function discard(storage: Storage): void {
  if (storage.snapshot !== null) {
    if (storage.address !== 0 && canDrop(storage)) releaseBytes(storage);
    return;
  }
  if (storage.address !== 0) releaseBytes(storage);
  else if (storage.backingView !== null && !storage.isExternal) raiseBudget(storage.byteLength);
  removeRecipe(storage);
}

function isOverBudget(): boolean {
  return residents.bytes + residents.count * BUFFER_COST > residents.budget;
}

function evictOldest(): void {
  const storage = ring.newer as Storage;
  const isDropped = canDrop(storage);
  if (isDropped) {
    releaseBytes(storage);
  } else {
    evict(storage);
    removeFromLru(storage);
    residents.evictedBytes += storage.byteLength;
    if (storage.recipe?.isConsumed === false) removeRecipe(storage);
  }
  const decay = (storage.byteLength + BUFFER_COST) * (isDropped ? DROP_DECAY : EVICTION_DECAY);
  residents.budget = Math.max(residents.budget - decay, MIN_BUDGET);
}

/** Evicts what is over the budget, but not the `keep` buffers used last. */
export function evictOverBudget(keep: number): void {
  if (!isOverBudget()) return;
  try {
    while (residents.count > keep && (isOverBudget() || fitsInOpenSlab(ring.newer as Storage)))
      evictOldest();
  } finally {
    finishEviction();
  }
}

/** Empties the heap, which also undoes its fragmentation. */
export function evictAll(): void {
  try {
    while (residents.count > 0) evictOldest();
  } finally {
    finishEviction();
  }
  flushReleases();
  wasm.dropCaches();
}

/** The size of the wasm heap, and the bytes and the number of the buffers that are in it. */
export function memory(): { heapBytes: number; residentBytes: number; residentBuffers: number } {
  return {
    heapBytes: heap.bytes.length,
    residentBytes: residents.bytes,
    residentBuffers: residents.count,
  };
}
