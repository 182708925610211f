// Shortest paths between all pairs of nodes, in int32.

export function setUp(np) {
  const weights = np.random.default_rng(21).integers(1, 1000, [360, 360], { dtype: 'int32' });
  np.fill_diagonal(weights, 0);
  return [weights];
}

export function run(np, [weights], step = (body) => body()) {
  let distance = weights;
  for (let k = 0; k < weights.shape[0]; k++)
    distance = step(() =>
      np.minimum(distance, distance.get(':', k, null).add(distance.get(k, ':'))),
    );
  return [distance.toTypedArray()];
}
