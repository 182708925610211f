"""A screened Poisson equation, solved without forming the matrix."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(10).normal(size=(160, 160)),)


def apply_operator(x: np.ndarray) -> np.ndarray:
    y = 4.01 * x
    y[1:] -= x[:-1]
    y[:-1] -= x[1:]
    y[:, 1:] -= x[:, :-1]
    y[:, :-1] -= x[:, 1:]
    return y


def run(b: np.ndarray) -> list:
    x = np.zeros_like(b)
    r, p = b.copy(), b.copy()
    rho = np.sum(r * r)
    for _ in range(150):
        q = apply_operator(p)
        alpha = rho / np.sum(p * q)
        x += alpha * p
        r -= alpha * q
        rho, previous_rho = np.sum(r * r), rho
        p = r + rho / previous_rho * p
    return [x.flatten()]
