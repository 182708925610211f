"""Regularized logistic regression by full-batch gradient descent."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(12)
    x = rng.normal(size=(4000, 20))
    return x, (x @ rng.normal(size=20) + rng.normal(size=4000) > 0).astype(np.float64)


def run(x: np.ndarray, y: np.ndarray) -> list:
    w, bias = np.zeros(20), 0.0
    losses = []
    for _ in range(250):
        p = 1 / (1 + np.exp(-(x @ w + bias)))
        losses.append(-np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9)))
        error = p - y
        w -= 0.2 * (x.T @ error / len(y) + 0.01 * w)
        bias -= 0.2 * error.mean()
    return [w.flatten(), np.array(losses)]
