"""A double-buffered three-point stencil on a short vector."""

import numpy as np


def set_up() -> tuple:
    x = np.linspace(0, 1, 3200)
    return (np.sin(9 * x) + x,)


def run(initial: np.ndarray) -> list:
    a = initial.copy()
    b = initial.copy()
    for _ in range(3000):
        b[1:-1] = 0.33333 * (a[:-2] + a[1:-1] + a[2:])
        a[1:-1] = 0.33333 * (b[:-2] + b[1:-1] + b[2:])
    return [a.flatten()]
