import { NDArray } from '../../array/ndarray.js';
import { _seeded_state } from '../../generated/operators.js';
import { keep, scope } from '../../memory/scope.js';
import { describeValue, ValueError } from '../../runtime/errors.js';
import type { AnyTypedArray } from '../../types.js';

export type Seed = number | bigint | readonly Seed[] | AnyTypedArray | NDArray;

/** As NumPy's `bit_generator.state`. The two 128-bit numbers may be given as decimal strings. */
export interface PCG64State<Wide = bigint> {
  bit_generator: string;
  state: { state: Wide; inc: Wide };
  has_uint32: number;
  uinteger: number;
}

const MAX_SEED_DEPTH = 32;

/** The 32-bit words of each integer in turn, lowest first. */
export function getSeedWords(seed: unknown, depth = 0): number[] {
  if (seed instanceof NDArray) return getSeedWords(seed.tolist(), depth);
  if (
    typeof seed === 'object' &&
    seed !== null &&
    Symbol.iterator in seed &&
    depth < MAX_SEED_DEPTH
  ) {
    return [...(seed as Iterable<unknown>)].flatMap((item) => getSeedWords(item, depth + 1));
  }
  if (typeof seed !== 'bigint' && !Number.isInteger(seed)) {
    throw new TypeError(
      `default_rng: seed must be an integer or a list of them, but got ${describeValue(seed)}`,
    );
  }
  let rest = BigInt(seed as number);
  if (rest < 0n) throw new ValueError(`default_rng: seed cannot be negative, but got ${rest}`);
  const words = [];
  do {
    words.push(Number(rest & 0xffffffffn));
    rest >>= 32n;
  } while (rest > 0n);
  return words;
}

function readUnsigned(name: string, value: unknown, bits: number): bigint {
  if (
    !/^\d+$/.test(String(value)) ||
    (typeof value === 'number' && !Number.isSafeInteger(value)) ||
    BigInt(value as string) >> BigInt(bits) !== 0n
  ) {
    throw new ValueError(
      `state: ${name} must be an exact integer of at most ${bits} bits, but got ${describeValue(value)}`,
    );
  }
  return BigInt(value as string);
}

/** The source of a Generator's bits. */
export class PCG64 {
  /** @internal See Pcg64 in src/packages/random/bits.h. */
  readonly _words: NDArray;
  readonly #entropy: number[];
  #children = 0;

  /** @internal */
  constructor(entropy: number[]) {
    this.#entropy = entropy;
    this._words = keep(_seeded_state(Uint32Array.from(entropy)) as NDArray);
  }

  get state(): PCG64State {
    const words: BigUint64Array = this._words.toTypedArray();
    const readUint128 = (i: number): bigint =>
      (words[i] as bigint) | ((words[i + 1] as bigint) << 64n);
    return {
      bit_generator: 'PCG64',
      state: { state: readUint128(0), inc: readUint128(2) },
      has_uint32: Number(words[4]),
      uinteger: Number(words[5]),
    };
  }

  set state(saved: PCG64State<bigint | string>) {
    if (saved?.bit_generator !== 'PCG64')
      throw new ValueError(
        `state: bit_generator must be 'PCG64', but got ${describeValue(saved?.bit_generator)}`,
      );
    const state = readUnsigned('state', saved.state?.state, 128);
    const inc = readUnsigned('inc', saved.state?.inc, 128);
    // An even increment can stall the stream, and with it a rejection loop.
    if (inc % 2n === 0n) throw new ValueError(`state: inc must be odd, but got ${inc}`);
    const words = [
      state,
      state >> 64n,
      inc,
      inc >> 64n,
      readUnsigned('has_uint32', saved.has_uint32, 1),
      readUnsigned('uinteger', saved.uinteger, 32),
    ];
    scope(() => this._words.set('...', BigUint64Array.from(words)));
  }

  /** @internal As NumPy's SeedSequence: the entropy, padded to its pool, and then the child's number. */
  _nextChild(): PCG64 {
    const padding = Array(Math.max(4 - this.#entropy.length, 0)).fill(0);
    return new PCG64([...this.#entropy, ...padding, this.#children++]);
  }
}
