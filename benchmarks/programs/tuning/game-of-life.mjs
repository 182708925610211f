// Conway's game of life on a uint8 grid with a dead border.

export function setUp(np) {
  return [np.random.default_rng(17).random([512, 512]).less(0.3).astype('uint8')];
}

export function run(np, [initial], step = (body) => body()) {
  const grid = np.copy(initial);
  const populations = [];
  for (let t = 0; t < 80; t++)
    step(() => {
      const neighbors = grid
        .get(':-2, :-2')
        .add(grid.get(':-2, 1:-1'))
        .add(grid.get(':-2, 2:'))
        .add(grid.get('1:-1, :-2'))
        .add(grid.get('1:-1, 2:'))
        .add(grid.get('2:, :-2'))
        .add(grid.get('2:, 1:-1'))
        .add(grid.get('2:, 2:'));
      grid.set(
        '1:-1, 1:-1',
        neighbors
          .equal(3)
          .bitwise_or(grid.get('1:-1, 1:-1').equal(1).bitwise_and(neighbors.equal(2))),
      );
      populations.push(grid.sum());
    });
  return [grid.toTypedArray(), Int32Array.from(populations)];
}
