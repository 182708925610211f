// A bootstrap confidence interval for a correlation coefficient.

export function setUp(np) {
  const rng = np.random.default_rng(14);
  const x = rng.normal({ size: 2000 });
  return [x, x.multiply(0.6).add(rng.normal({ size: 2000 }))];
}

export function run(np, [x, y], step = (body) => body()) {
  const rng = np.random.default_rng(15);
  const correlations = np.empty(500);
  for (let i = 0; i < 500; i++)
    step(() => {
      const indices = rng.integers(0, x.size, x.size);
      const [a, b] = [x.get(indices), y.get(indices)];
      correlations.set(
        i,
        np.mean(a.subtract(a.mean()).multiply(b.subtract(b.mean()))) / (a.std() * b.std()),
      );
    });
  return [correlations.toTypedArray(), np.percentile(correlations, [2.5, 97.5]).toTypedArray()];
}
