import type { NDArray } from '../array/ndarray.js';
import { heap } from '../runtime/wasm.js';
import type { Recipe, Snapshot } from './recipe.js';

/** The bytes behind one or more arrays: resident in the wasm heap, held in JS, or only a recipe. */
export class Storage {
  /** Where the bytes are in the heap, as a signed 32-bit number; 0 if they are not. */
  address: number;
  readonly byteLength: number;
  /** Where the bytes are otherwise: a user's typed array, or the one that they were evicted to. */
  backingView: ArrayBufferView | null;
  backingOffset = 0;
  /** A user's typed array never becomes resident, so that both sides see every write. */
  readonly isExternal: boolean;
  /** The array that the bytes were made for, or the user's typed array. */
  owner: NDArray | ArrayBufferView | null;
  /** The arrays over these bytes that have not been freed. */
  arrayCount = 0;
  // A write must first update these two, unless both are null: see graph/writes.ts.
  recipe: Recipe | null = null;
  snapshot: Snapshot | null = null;

  // The list of resident buffers, in order of use.
  older: Storage | null = null;
  newer: Storage | null = null;
  /** How many buffers had been linked into it when this one last was. */
  linkIndex = 0;

  constructor(address: number, byteLength: number, external: ArrayBufferView | null) {
    this.address = address;
    this.byteLength = byteLength;
    this.backingView = external;
    this.owner = external;
    this.isExternal = external !== null;
  }

  /** If not, its recipe gives them. */
  get hasBytes(): boolean {
    return this.address !== 0 || this.backingView !== null;
  }

  /** True if a user's typed array was detached or shrunk. */
  get isTruncated(): boolean {
    return this.backingView !== null && this.backingView.byteLength < this.byteLength;
  }

  /** The ArrayBuffer that holds the bytes, until the next call. */
  get buffer(): ArrayBufferLike {
    return (this.backingView ?? heap.bytes).buffer;
  }

  get byteOffset(): number {
    return this.backingView === null
      ? this.address >>> 0
      : this.backingView.byteOffset + this.backingOffset;
  }
}

/** Either a Storage or a typed array. */
export type Bytes = Pick<ArrayBufferView, 'buffer' | 'byteOffset'>;

export function getSpan(bytes: Bytes, offset: number, length: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length);
}

const dataViews = new WeakMap<ArrayBufferView, DataView>();

/** A view of the whole ArrayBuffer behind `view`. */
export function getBufferView(view: ArrayBufferView): DataView {
  let dataView = dataViews.get(view);
  if (dataView === undefined) {
    dataView = new DataView(view.buffer);
    dataViews.set(view, dataView);
  }
  return dataView;
}

/** True if other threads may write to the bytes at any time. */
export function isShared({ buffer }: Bytes): boolean {
  return buffer[Symbol.toStringTag] === 'SharedArrayBuffer';
}
