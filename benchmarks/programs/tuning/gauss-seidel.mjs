// Gauss-Seidel sweeps for a Poisson equation, element by element.

export function setUp(np) {
  return [np.random.default_rng(23).normal({ size: [50, 50] })];
}

export function run(np, [source]) {
  const u = np.zeros_like(source);
  for (let t = 0; t < 20; t++)
    for (let i = 1; i < u.shape[0] - 1; i++)
      for (let j = 1; j < u.shape[1] - 1; j++)
        u.set(
          i,
          j,
          0.25 *
            (u.get(i - 1, j) +
              u.get(i + 1, j) +
              u.get(i, j - 1) +
              u.get(i, j + 1) -
              source.get(i, j)),
        );
  return [u.toTypedArray()];
}
