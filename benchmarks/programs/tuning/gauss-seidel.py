"""Gauss-Seidel sweeps for a Poisson equation, element by element."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(23).normal(size=(50, 50)),)


def run(source: np.ndarray) -> list:
    u = np.zeros_like(source)
    for _ in range(20):
        for i in range(1, u.shape[0] - 1):
            for j in range(1, u.shape[1] - 1):
                u[i, j] = 0.25 * (
                    u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - source[i, j]
                )
    return [u.flatten()]
