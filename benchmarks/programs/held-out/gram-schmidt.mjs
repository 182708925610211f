// QR factorization by modified Gram-Schmidt, column by column.

export function setUp(np) {
  return [np.random.default_rng(22).normal({ size: [300, 130] })];
}

export function run(np, [matrix], step = (body) => body()) {
  const a = matrix.copy();
  const n = a.shape[1];
  const [q, r] = [np.zeros_like(a), np.zeros([n, n])];
  for (let k = 0; k < n; k++)
    step(() => {
      r.set(k, k, np.linalg.norm(a.get(':', k)));
      q.set(':', k, a.get(':', k).divide(r.get(k, k)));
      for (let j = k + 1; j < n; j++) {
        r.set(k, j, np.dot(q.get(':', k), a.get(':', j)));
        a.set(':', j, a.get(':', j).subtract(q.get(':', k).multiply(r.get(k, j))));
      }
    });
  return [q.toTypedArray(), r.toTypedArray()];
}
