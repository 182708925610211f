import type { NDArray } from '../../array/ndarray.js';
import type { StatefulObject } from '../../call/bind.js';
import { GeneratorBase } from '../../generated/Generator.js';
import { scope } from '../../memory/scope.js';
import { describeValue, ValueError } from '../../runtime/errors.js';
import { getSeedWords, PCG64, type Seed } from './pcg64.js';

const MAX_CHILDREN = 2 ** 22;

function requireCount(caller: string, name: string, count: number, maxCount: number): void {
  if (!Number.isInteger(count))
    throw new TypeError(`${caller}: ${name} must be an integer, but got ${describeValue(count)}`);
  if (count < 0 || count > maxCount)
    throw new ValueError(`${caller}: ${name} must be from 0 to ${maxCount}, but got ${count}`);
}

/** A stream of random numbers, the same as NumPy's for the same seed. Make one with `default_rng`. */
export class Generator extends GeneratorBase implements StatefulObject {
  /** Its `state` saves and restores the stream. */
  readonly bit_generator: PCG64;

  /** @internal */
  constructor(bits: PCG64) {
    super();
    if (!(bits instanceof PCG64))
      throw new TypeError('Generator: make one with np.random.default_rng');
    this.bit_generator = bits;
  }

  /** @internal */
  _getState(): NDArray {
    return this.bit_generator._words;
  }

  bytes(length: number): Uint8Array<ArrayBuffer> {
    requireCount('bytes', 'length', length, 2 ** 31 - 1);
    // NumPy draws a word even for no bytes.
    const words = Math.max(Math.ceil(length / 4), 1);
    return scope(() =>
      this.integers(0, 2 ** 32, words, 'uint32')
        .view('uint8')
        .get(`:${length}`)
        .tobytes(),
    );
  }

  /** New generators, independent of this one and of each other. */
  spawn(n_children: number): Generator[] {
    requireCount('spawn', 'n_children', n_children, MAX_CHILDREN);
    return Array.from({ length: n_children }, () => new Generator(this.bit_generator._nextChild()));
  }
}

export function defaultRng(seed?: Seed | Generator | null): Generator {
  if (seed instanceof Generator) return seed;
  return new Generator(new PCG64(getSeedWords(seed ?? crypto.getRandomValues(new Uint32Array(4)))));
}
