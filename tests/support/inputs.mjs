// Seeded inputs for benchmark cases. native.py makes the same numbers.

const TYPED_ARRAY_CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** An array of numbers drawn uniformly from `low` up to `high`. */
export function random(dtype, shape, low = 0, high = dtype === 'bool' ? 2 : 100) {
  return { dtype, shape: [shape].flat(), low, high };
}

/** The shape of a square of about `n` elements. */
export const square = (n) => [Math.round(Math.sqrt(n)), Math.round(Math.sqrt(n))];

function hashToUniform(index) {
  let bits = Math.imul(index ^ (index >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

export function createTypedArray({ dtype, shape, low, high }, seed) {
  const items = new TYPED_ARRAY_CLASSES[dtype](shape.reduce((a, b) => a * b, 1));
  const convert = dtype.startsWith('float')
    ? Number
    : dtype.endsWith('64')
      ? (x) => BigInt(Math.floor(x))
      : Math.floor;
  for (let i = 0; i < items.length; i++)
    items[i] = convert(low + (high - low) * hashToUniform(i + (seed << 24)));
  return items;
}

// Whether `np` is numlane, for calls whose signature differs in numpy-ts.
export const isNumlane = (np) => 'scope' in np;
