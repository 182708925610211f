// A count-min sketch of uint32 keys, with MurmurHash3's finalizer.

export function setUp(np) {
  return [np.random.default_rng(18).integers(0, 2 ** 32, 1500000, { dtype: 'uint32' })];
}

export function run(np, [keys], step = (body) => body()) {
  const sketch = np.zeros([4, 4096], { dtype: 'int64' });
  for (let row = 0; row < 4; row++)
    step(() => {
      let h = keys.bitwise_xor(0x3c6ef372 * (row + 1));
      h = h.bitwise_xor(h.right_shift(16)).multiply(0x85ebca6bn);
      h = h.bitwise_xor(h.right_shift(13)).multiply(0xc2b2ae35n);
      h = h.bitwise_xor(h.right_shift(16));
      sketch.set(row, np.bincount(h.bitwise_and(4095), { minlength: 4096 }));
    });
  return [sketch.toTypedArray()];
}
