import { heap, wasm } from './wasm.js';

// See releaseQueue in bindings/module.cpp.
const QUEUE_LENGTH = 256;
const queueStart = wasm.releaseQueue() / 4;
let queued = 0;

/** The buffer is freed before anything else is allocated. */
export function release(address: number): void {
  heap.int32[queueStart + queued++] = address;
  if (queued === QUEUE_LENGTH) flushReleases();
}

/** For a caller that passes the count to wasm. */
export function takeQueuedReleases(): number {
  const count = queued;
  queued = 0;
  return count;
}

export function flushReleases(): void {
  if (queued > 0) wasm.release(takeQueuedReleases());
}

/** Returns 0 if the heap is full. */
export function allocate(size: number): number {
  flushReleases();
  const address = wasm.allocate(size) | 0;
  heap.refresh();
  return address;
}
