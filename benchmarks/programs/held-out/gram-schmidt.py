"""QR factorization by modified Gram-Schmidt, column by column."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(22).normal(size=(300, 130)),)


def run(matrix: np.ndarray) -> list:
    a = matrix.copy()
    n = a.shape[1]
    q, r = np.zeros_like(a), np.zeros((n, n))
    for k in range(n):
        r[k, k] = np.linalg.norm(a[:, k])
        q[:, k] = a[:, k] / r[k, k]
        for j in range(k + 1, n):
            r[k, j] = np.dot(q[:, k], a[:, j])
            a[:, j] -= r[k, j] * q[:, k]
    return [q.flatten(), r.flatten()]
