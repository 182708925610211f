"""Escape counts of the Mandelbrot set, with masked complex updates."""

import numpy as np


def set_up() -> tuple:
    return np.linspace(-2, 0.6, 520), np.linspace(-1.2, 1.2, 390)


def run(x: np.ndarray, y: np.ndarray) -> list:
    c = x + 1j * y[:, None]
    z = np.zeros_like(c)
    counts = np.zeros(c.shape, dtype=np.int32)
    for _ in range(40):
        is_bounded = np.abs(z) < 2
        z[is_bounded] = z[is_bounded] ** 2 + c[is_bounded]
        counts += is_bounded
    return [counts.flatten()]
