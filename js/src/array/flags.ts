import { Head } from '../generated/enums.js';
import { _is_in_order } from '../generated/operators.js';
import { describeValue, ValueError } from '../runtime/errors.js';
import { getState, type NDArray } from './ndarray.js';

const isInOrder = _is_in_order as (array: NDArray, order: 'C' | 'F') => boolean;

/** What `a.flags` gives. */
export class Flags {
  readonly #array: NDArray;
  readonly c_contiguous: boolean;
  readonly f_contiguous: boolean;
  readonly owndata: boolean;

  /** @internal */
  constructor(array: NDArray) {
    this.#array = array;
    this.c_contiguous = isInOrder(array, 'C');
    this.f_contiguous = isInOrder(array, 'F');
    this.owndata = array.base === null;
  }

  get writeable(): boolean {
    return (getState(this.#array).head & (1 << Head.ReadOnlyShift)) === 0;
  }

  set writeable(isWriteable: boolean) {
    if (typeof isWriteable !== 'boolean')
      throw new TypeError(
        `flags: writeable must be true or false, but got ${describeValue(isWriteable)}`,
      );
    if (isWriteable === this.writeable) return;
    // The elements of a read-only view may share memory with each other.
    if (isWriteable && !this.owndata)
      throw new ValueError('flags: a read-only view cannot be made writeable; copy it');
    getState(this.#array).head ^= 1 << Head.ReadOnlyShift;
  }

  get C_CONTIGUOUS(): boolean {
    return this.c_contiguous;
  }
  get F_CONTIGUOUS(): boolean {
    return this.f_contiguous;
  }
  get OWNDATA(): boolean {
    return this.owndata;
  }
  get WRITEABLE(): boolean {
    return this.writeable;
  }
}
