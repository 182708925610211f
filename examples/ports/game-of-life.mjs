// Conway's Game of Life on a torus.
import * as np from 'numlane';

/** @param {np.NDArray} board */
function step(board) {
  const neighbors = np.zeros_like(board);
  for (const dy of [-1, 0, 1]) {
    for (const dx of [-1, 0, 1]) {
      if (dy || dx) neighbors.add(np.roll(board, [dy, dx], { axis: [0, 1] }), { out: neighbors });
    }
  }
  return neighbors
    .equal(3)
    .bitwise_or(board.equal(1).bitwise_and(neighbors.equal(2)))
    .astype(np.uint8);
}

let board = np.zeros([8, 10], { dtype: np.uint8 });
board.set([0, 1, 2, 2, 2], [1, 2, 0, 1, 2], 1);
board.set(5, '6:9', 1);
for (let i = 0; i < 7; i++) board = step(board);

console.log(`${board}`);
console.log(`${np.argwhere(board).T}`);
console.log(`${board.sum()}`);
