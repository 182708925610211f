// The Levenshtein table of two sequences, by dynamic programming.

export function setUp(np) {
  const rng = np.random.default_rng(24);
  return [rng.integers(0, 4, 180), rng.integers(0, 4, 200)];
}

export function run(np, [a, b]) {
  const table = np.zeros([a.size + 1, b.size + 1], { dtype: 'int64' });
  table.set(':, 0', np.arange(a.size + 1));
  table.set('0, :', np.arange(b.size + 1));
  for (let i = 1; i <= a.size; i++)
    for (let j = 1; j <= b.size; j++) {
      const cost = a.get(i - 1) === b.get(j - 1) ? 0 : 1;
      table.set(
        i,
        j,
        Math.min(table.get(i - 1, j) + 1, table.get(i, j - 1) + 1, table.get(i - 1, j - 1) + cost),
      );
    }
  return [table.toTypedArray()];
}
