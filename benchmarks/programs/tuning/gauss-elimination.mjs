// Gaussian elimination with partial pivoting, row by row.

export function setUp(np) {
  const rng = np.random.default_rng(19);
  return [rng.normal({ size: [180, 180] }), rng.normal({ size: 180 })];
}

export function run(np, [matrix, b], step = (body) => body()) {
  const n = b.size;
  const a = np.column_stack([matrix, b]);
  for (let k = 0; k < n - 1; k++)
    step(() => {
      const tail = np.slice(k, null);
      const pivot = k + np.argmax(np.abs(a.get(tail, k)));
      a.set([k, pivot], a.get([pivot, k]));
      for (let i = k + 1; i < n; i++)
        a.set(i, tail, a.get(i, tail).subtract(a.get(k, tail).multiply(a.get(i, k) / a.get(k, k))));
    });
  const x = np.zeros(n);
  for (let i = n - 1; i >= 0; i--)
    x.set(
      i,
      (a.get(i, n) - np.dot(a.get(i, np.slice(i + 1, n)), x.get(np.slice(i + 1, null)))) /
        a.get(i, i),
    );
  return [x.toTypedArray()];
}
