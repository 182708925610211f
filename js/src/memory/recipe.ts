// What a buffer's bytes can be computed from. docs/architecture.md describes the design.
import type { Signature } from '../call/signature.js';
import type { Storage } from './storage.js';

let snapshotCount = 0;

/** The contents of a buffer at one time. A write to the buffer gives the snapshot a Storage of its own. */
export class Snapshot {
  storage: Storage;
  /** The captures of it by recipes that have not been released. */
  readerCount = 0;
  /** Those of them whose recipes have never been evaluated. */
  pendingReaderCount = 0;
  /** Scratch for a traversal: how many of the latter it has met. */
  visitedReaderCount = 0;
  visitStamp = 0;
  readonly id = ++snapshotCount;

  constructor(storage: Storage) {
    this.storage = storage;
  }
}

/** A view of a Storage, for calls that the library itself makes. */
export class StorageView {
  readonly storage: Storage;
  /** As in ArrayState. */
  readonly head: number;
  readonly offset: number;
  readonly layout: number[];

  constructor(storage: Storage, { head, offset, layout }: Omit<StorageView, 'storage'>) {
    this.storage = storage;
    this.head = head;
    this.offset = offset;
    this.layout = layout;
  }
}

/** An array argument, as it was at the time of a call. */
export class Capture {
  readonly snapshot: Snapshot;
  readonly head: number;
  readonly offset: number;
  readonly layout: number[];

  constructor({ storage, head, offset, layout }: StorageView) {
    storage.snapshot ??= new Snapshot(storage);
    this.snapshot = storage.snapshot;
    this.snapshot.readerCount++;
    this.head = head;
    this.offset = offset;
    this.layout = layout;
  }
}

/** Sixteen bytes that only C++ reads, as four 32-bit integers. */
export type OpaqueBytes = [number, number, number, number];

export class Constant {
  readonly head: number;
  readonly bytes: OpaqueBytes;

  constructor(head: number, bytes: OpaqueBytes) {
    this.head = head;
    this.bytes = bytes;
  }
}

/** One elementwise loop. */
export interface Step {
  signature: Signature;
  loop: OpaqueBytes;
  inputs: (Capture | Constant)[];
  /** Those of the result. */
  head: number;
  layout: number[];
}

/** A call to repeat, in whose values each array is a Capture. */
export interface RecordedCall {
  signature: Signature;
  values: unknown[];
  /** For a call that writes, or advances a state: what that buffer held before, and its argument. */
  base: Snapshot | null;
  outputIndex: number;
}

const NONE: readonly Snapshot[] = [];

export class Recipe {
  /** One of these two is null. */
  readonly step: Step | null;
  readonly call: RecordedCall | null;
  readonly captures: Capture[];
  /** It reads no later snapshot. */
  readonly lastSnapshotId = snapshotCount;

  /** False until the buffer first has bytes. Only such a step is fused into its consumers. */
  wasMaterialized: boolean;
  /** Its elements were computed, with or without being stored. */
  wasEvaluated: boolean;
  /** A call has taken the array, so it is likely to be a dead temporary. */
  isConsumed = false;
  /** The bytes may not be dropped for now. */
  isLocked = false;
  /** `residents.addedBytes` at the last use. */
  lastUse = 0;

  // For a step that is pending, upper bounds on the graph that it heads.
  stepCount = 1;
  leafCount = 0;
  leafBytes = 0;
  /** Hashes of that graph's structure, and of the same with the consumer that it was fused into. */
  hash = 0;
  siteHash = 0;

  // Once it was materialized: the cost of computing it again, and the buffers that this needs.
  depth = 0;
  sources = NONE;

  /** Scratch for traversals. */
  visitStamp = 0;
  nodeIndex = 0;

  constructor(step: Step | null, call: RecordedCall | null, captures: Capture[]) {
    this.step = step;
    this.call = call;
    this.captures = captures;
    this.wasMaterialized = step === null;
    this.wasEvaluated = step === null;
  }

  markEvaluated(): void {
    if (this.wasEvaluated) return;
    this.wasEvaluated = true;
    const { captures } = this;
    for (let i = 0; i < captures.length; i++)
      (captures[i] as Capture).snapshot.pendingReaderCount--;
  }
}

/** The recipe of a buffer that has never had bytes, or null. */
export function getPendingRecipe({ recipe }: Storage): Recipe | null {
  return recipe !== null && !recipe.wasMaterialized ? recipe : null;
}
