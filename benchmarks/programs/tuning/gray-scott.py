"""Reaction and diffusion on a periodic grid, by np.roll."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(2)
    u = 1 - 0.02 * rng.random((200, 200))
    v = 0.02 * rng.random((200, 200))
    u[80:120, 80:120] = 0.5
    v[80:120, 80:120] = 0.25
    return u, v


def compute_laplacian(z: np.ndarray) -> np.ndarray:
    return np.roll(z, 1, 0) + np.roll(z, -1, 0) + np.roll(z, 1, 1) + np.roll(z, -1, 1) - 4 * z


def run(u0: np.ndarray, v0: np.ndarray) -> list:
    u, v = u0.copy(), v0.copy()
    feed, kill = 0.035, 0.065
    for _ in range(80):
        reaction = u * v**2
        u += 0.16 * compute_laplacian(u) - reaction + feed * (1 - u)
        v += 0.08 * compute_laplacian(v) + reaction - (feed + kill) * v
    return [u.flatten(), v.flatten()]
