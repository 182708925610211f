// The heat equation on a cube, updated in place by slices.

export function setUp(np) {
  return [np.random.default_rng(1).random([50, 50, 50])];
}

export function run(np, [initial], step = (body) => body()) {
  const u = np.copy(initial);
  for (let t = 0; t < 60; t++)
    step(() => {
      const laplacian = u
        .get('2:, 1:-1, 1:-1')
        .add(u.get(':-2, 1:-1, 1:-1'))
        .add(u.get('1:-1, 2:, 1:-1'))
        .add(u.get('1:-1, :-2, 1:-1'))
        .add(u.get('1:-1, 1:-1, 2:'))
        .add(u.get('1:-1, 1:-1, :-2'))
        .subtract(u.get('1:-1, 1:-1, 1:-1').multiply(6));
      u.set('1:-1, 1:-1, 1:-1', u.get('1:-1, 1:-1, 1:-1').add(laplacian.multiply(0.125)));
    });
  return [u.toTypedArray()];
}
