import type { NDArray } from '../../array/ndarray.js';
import type { StatefulObject } from '../../call/bind.js';
import { KDTreeBase } from '../../generated/KDTree.js';
import {
  _KDTree,
  _KDTree_corner,
  _KDTree_data,
  _KDTree_frombytes,
  _KDTree_sizes,
} from '../../generated/operators.js';
import { keep } from '../../memory/scope.js';
import { createIdentity, type Identity, resolveProxy } from '../../runtime/identity.js';
import type { ArrayInput } from '../../types.js';
import type { BuildOptions } from './build-options.js';

/** Wraps a deserialized state, which `frombytes` passes to the constructor. */
class DeserializedState {
  readonly state: unknown;

  constructor(state: unknown) {
    this.state = state;
  }
}

/** An index of points in any dimension, with SciPy's API. It copies them, and needs no freeing. */
export class KDTree extends KDTreeBase implements StatefulObject {
  /** The number of points. */
  readonly n: number;
  /** The number of coordinates of a point. */
  readonly m: number;
  readonly leafsize: number;
  /** @internal */
  readonly _identity: Identity<KDTree> = createIdentity(this);
  // Private at run time too: C++ trusts the contents of a state.
  readonly #state: NDArray;
  #data: NDArray | undefined;

  /** `data` has shape `[n, m]`. float32 stays float32, and other dtypes become float64. */
  constructor(data: ArrayInput, ...options: BuildOptions);
  constructor(...args: unknown[]) {
    super();
    this.#state = keep(
      (args[0] instanceof DeserializedState ? args[0].state : _KDTree(...args)) as NDArray,
    );
    [this.n, this.m, this.leafsize] = _KDTree_sizes(this.#state) as [number, number, number];
  }

  /** Deserializes the result of `tobytes`, without sorting the points again. Bad bytes are a ValueError. */
  static frombytes(bytes: Uint8Array | DataView | ArrayBufferLike): KDTree;
  static frombytes(...args: unknown[]): KDTree {
    return new KDTree(new DeserializedState(_KDTree_frombytes(...args)) as never);
  }

  /** The points in their original order: a read-only view of a copy that is made on first use. */
  get data(): NDArray {
    const tree = KDTree.#resolve(this);
    tree.#data ??= keep(_KDTree_data(tree.#state) as NDArray);
    return tree.#data.view();
  }

  /** The lowest coordinate on each axis. */
  get mins(): NDArray {
    return _KDTree_corner(this._getState(), false) as NDArray;
  }

  /** The highest coordinate on each axis. */
  get maxes(): NDArray {
    return _KDTree_corner(this._getState(), true) as NDArray;
  }

  /** @internal */
  _getState(): NDArray {
    return KDTree.#resolve(this).#state;
  }

  static #resolve(tree: KDTree): KDTree {
    return #state in tree
      ? tree
      : resolveProxy(tree as KDTree, 'KDTree', 'copy a tree with tobytes and frombytes');
  }
}
