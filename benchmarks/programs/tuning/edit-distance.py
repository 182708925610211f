"""The Levenshtein table of two sequences, by dynamic programming."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(24)
    return rng.integers(0, 4, 180), rng.integers(0, 4, 200)


def run(a: np.ndarray, b: np.ndarray) -> list:
    table = np.zeros((len(a) + 1, len(b) + 1), dtype=np.int64)
    table[:, 0] = np.arange(len(a) + 1)
    table[0, :] = np.arange(len(b) + 1)
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            table[i, j] = min(table[i - 1, j] + 1, table[i, j - 1] + 1, table[i - 1, j - 1] + cost)
    return [table.flatten()]
