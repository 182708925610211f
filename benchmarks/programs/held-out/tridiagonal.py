"""Implicit diffusion steps, each solved by the Thomas algorithm."""

import numpy as np


def set_up() -> tuple:
    x = np.linspace(0, 1, 500)
    return np.exp(-100 * (x - 0.4) ** 2), 1 + 0.5 * np.sin(7 * x)


def run(initial: np.ndarray, diffusivity: np.ndarray) -> list:
    u = initial.copy()
    n = len(u)
    off_diagonal = -diffusivity
    for _ in range(60):
        diagonal = 1 + 2 * diffusivity
        d = u.copy()
        for i in range(1, n):
            factor = off_diagonal[i] / diagonal[i - 1]
            diagonal[i] -= factor * off_diagonal[i - 1]
            d[i] -= factor * d[i - 1]
        u[-1] = d[-1] / diagonal[-1]
        for i in range(n - 2, -1, -1):
            u[i] = (d[i] - off_diagonal[i] * u[i + 1]) / diagonal[i]
    return [u.flatten()]
