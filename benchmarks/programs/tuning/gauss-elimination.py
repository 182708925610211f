"""Gaussian elimination with partial pivoting, row by row."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(19)
    return rng.normal(size=(180, 180)), rng.normal(size=180)


def run(matrix: np.ndarray, b: np.ndarray) -> list:
    n = len(b)
    a = np.column_stack([matrix, b])
    for k in range(n - 1):
        pivot = k + np.argmax(np.abs(a[k:, k]))
        a[[k, pivot]] = a[[pivot, k]]
        for i in range(k + 1, n):
            a[i, k:] -= a[i, k] / a[k, k] * a[k, k:]
    x = np.zeros(n)
    for i in range(n - 1, -1, -1):
        x[i] = (a[i, n] - np.dot(a[i, i + 1 : n], x[i + 1 :])) / a[i, i]
    return [x.flatten()]
