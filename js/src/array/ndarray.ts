/// <reference lib="esnext.disposable" preserve="true" />
import { Head } from '../generated/enums.js';
import type { NDArrayMethods } from '../generated/NDArray.js';
import { type ArrayState, countElements, getElementType } from '../memory/array-state.js';
import { adopt, free, unscoped } from '../memory/lifetime.js';
import { Storage } from '../memory/storage.js';
import { elementTypesByDType, getViewElementType } from '../runtime/element-types.js';
import { freedArrayError } from '../runtime/errors.js';
import { requireIdle } from '../runtime/frame.js';
import { createIdentity, type Identity, resolveProxy } from '../runtime/identity.js';
import type { DType, Dynamic } from '../types.js';
import type { ArrayMembers } from './members.js';

const CLONE_GUARD = Symbol('An NDArray is in wasm memory: send the bytes of np.save(null, a)');

/** @internal */
export let getState: (array: NDArray) => ArrayState;

/** @internal Null for any other object, even a Proxy of an array. */
export let findOwnState: (value: object) => ArrayState | null;

/** @internal Throws if the array was freed. */
export function getLiveState(array: NDArray, caller: string): ArrayState {
  const state = getState(array);
  if (state.lifetime.closed) throw freedArrayError.toError(caller);
  return state;
}

export interface NDArray extends NDArrayMethods, ArrayMembers {}

/** An n-dimensional array. Make one with `np.array`, `np.zeros` and the like. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: members.ts installs them.
export class NDArray {
  /** @internal structuredClone and postMessage reject a symbol, and quote it in their error. */
  readonly _cloneGuard = CLONE_GUARD;
  /** @internal */
  readonly _identity: Identity<NDArray> = createIdentity(this);
  readonly #state: ArrayState;

  /** @internal */
  constructor(storage: Storage | null, head: number, offset: number, layout: number[]) {
    if (layout === undefined)
      throw new TypeError('NDArray: make arrays with np.array, np.zeros and the like');
    this.#state = { storage, head, offset, layout, lifetime: unscoped };
    adopt(this.#state);
    if (storage !== null) storage.arrayCount++;
  }

  static {
    findOwnState = (value) => (#state in value ? value.#state : null);
    getState = (array) =>
      #state in array
        ? array.#state
        : resolveProxy(array as NDArray, 'NDArray', 'copy arrays with a.copy()').#state;
  }

  get dtype(): DType {
    return getElementType(getLiveState(this, 'dtype').head).dtype;
  }

  get ndim(): number {
    return getLiveState(this, 'ndim').layout.length >> 1;
  }

  get shape(): number[] {
    const { layout } = getLiveState(this, 'shape');
    return layout.slice(0, layout.length >> 1);
  }

  /** The step of each axis, in bytes. */
  get strides(): number[] {
    const { layout } = getLiveState(this, 'strides');
    return layout.slice(layout.length >> 1);
  }

  get size(): number {
    return countElements(getLiveState(this, 'size').layout);
  }

  get itemsize(): number {
    return getElementType(getLiveState(this, 'itemsize').head).size;
  }

  get nbytes(): number {
    return this.size * this.itemsize;
  }

  /** The array or typed array whose memory this one views, or null if it has its own. */
  get base(): NDArray | ArrayBufferView | null {
    const state = getLiveState(this, 'base');
    const owner = state.storage?.owner ?? null;
    return owner instanceof NDArray && getState(owner) === state ? null : owner;
  }

  toJSON(): unknown {
    return this.tolist();
  }

  /** Iterates over the first axis. */
  *[Symbol.iterator](): Generator<Dynamic, void> {
    if (this.ndim === 0)
      throw new TypeError('NDArray: a 0-d array cannot be iterated; item() gives its element');
    for (let i = 0; i < (getState(this).layout[0] as number); i++) yield this.get(i);
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw new TypeError(
      'JS operators do not work on arrays: use np.multiply, np.add, np.less and so on, item() for an element, or String(a) for text',
    );
  }

  /** Frees the array at once. This is only ever for speed; other views of its data stay valid. */
  dispose(): void {
    requireIdle('dispose');
    free(getState(this));
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** @internal A 1-d array that shares a typed array's memory. */
export function wrapView(view: ArrayBufferView): NDArray {
  const { code, size } = getViewElementType(view) ?? elementTypesByDType.uint8;
  const head = (code << Head.DTypeShift) | (1 << Head.NdimShift);
  return new NDArray(new Storage(0, view.byteLength, view), head, 0, [
    view.byteLength / size,
    size,
  ]);
}
