"""The heat equation on a cube, updated in place by slices."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(1).random((50, 50, 50)),)


def run(initial: np.ndarray) -> list:
    u = initial.copy()
    for _ in range(60):
        laplacian = (
            u[2:, 1:-1, 1:-1]
            + u[:-2, 1:-1, 1:-1]
            + u[1:-1, 2:, 1:-1]
            + u[1:-1, :-2, 1:-1]
            + u[1:-1, 1:-1, 2:]
            + u[1:-1, 1:-1, :-2]
            - 6 * u[1:-1, 1:-1, 1:-1]
        )
        u[1:-1, 1:-1, 1:-1] += 0.125 * laplacian
    return [u.flatten()]
