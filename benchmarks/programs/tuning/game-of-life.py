"""Conway's game of life on a uint8 grid with a dead border."""

import numpy as np


def set_up() -> tuple:
    return ((np.random.default_rng(17).random((512, 512)) < 0.3).astype(np.uint8),)


def run(initial: np.ndarray) -> list:
    grid = initial.copy()
    populations = []
    for _ in range(80):
        neighbors = (
            grid[:-2, :-2]
            + grid[:-2, 1:-1]
            + grid[:-2, 2:]
            + grid[1:-1, :-2]
            + grid[1:-1, 2:]
            + grid[2:, :-2]
            + grid[2:, 1:-1]
            + grid[2:, 2:]
        )
        grid[1:-1, 1:-1] = (neighbors == 3) | ((grid[1:-1, 1:-1] == 1) & (neighbors == 2))
        populations.append(grid.sum())
    return [grid.flatten(), np.array(populations, dtype=np.int32)]
