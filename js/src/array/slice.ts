import type { Integer } from '../types.js';

type Bound = Integer | null;

/** What `np.slice` returns. */
export class Slice {
  readonly start: Bound;
  readonly stop: Bound;
  readonly step: Bound;

  constructor(start: Bound, stop: Bound, step: Bound) {
    this.start = start;
    this.stop = stop;
    this.step = step;
  }
}

/** Python's slice, for an index built from variables. A lone argument is the stop. */
export function slice(stop?: Bound): Slice;
export function slice(start: Bound | undefined, stop: Bound | undefined, step?: Bound): Slice;
export function slice(...bounds: (Bound | undefined)[]): Slice {
  if (bounds.length > 3)
    throw new TypeError(`slice: takes start, stop and step, but got ${bounds.length} arguments`);
  const [start = null, stop = null, step = null] = bounds.length === 1 ? [null, ...bounds] : bounds;
  return new Slice(start, stop, step);
}
