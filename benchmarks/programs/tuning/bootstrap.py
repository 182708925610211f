"""A bootstrap confidence interval for a correlation coefficient."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(14)
    x = rng.normal(size=2000)
    return x, 0.6 * x + rng.normal(size=2000)


def run(x: np.ndarray, y: np.ndarray) -> list:
    rng = np.random.default_rng(15)
    correlations = np.empty(500)
    for i in range(500):
        indices = rng.integers(0, len(x), len(x))
        a, b = x[indices], y[indices]
        correlations[i] = np.mean((a - a.mean()) * (b - b.mean())) / (a.std() * b.std())
    return [correlations.flatten(), np.percentile(correlations, [2.5, 97.5]).flatten()]
