"""Conway's Game of Life on a torus."""

import numpy as np


def step(board: np.ndarray) -> np.ndarray:
    neighbors = np.zeros_like(board)
    for dy in (-1, 0, 1):
        for dx in (-1, 0, 1):
            if dy or dx:
                neighbors += np.roll(board, (dy, dx), axis=(0, 1))
    return ((neighbors == 3) | ((board == 1) & (neighbors == 2))).astype(np.uint8)


board = np.zeros((8, 10), dtype=np.uint8)
board[[0, 1, 2, 2, 2], [1, 2, 0, 1, 2]] = 1
board[5, 6:9] = 1
for _ in range(7):
    board = step(board)

print(board)
print(np.argwhere(board).T)
print(board.sum())
