"""Adam on a robust denoising loss with 100,000 parameters."""

import numpy as np


def set_up() -> tuple:
    noise = np.random.default_rng(9).normal(0, 0.3, 100000)
    return (np.sin(np.linspace(0, 60, 100000)) + noise,)


def run(observed: np.ndarray) -> list:
    x, m, v = np.zeros_like(observed), np.zeros_like(observed), np.zeros_like(observed)
    losses = []
    for t in range(1, 26):
        residual = x - observed
        distance = np.sqrt(1 + residual**2)
        jump = np.diff(x)
        losses.append(np.sum(distance - 1) + np.sum(jump**2))
        gradient = residual / distance
        gradient[1:] += 2 * jump
        gradient[:-1] -= 2 * jump
        m = 0.9 * m + 0.1 * gradient
        v = 0.999 * v + 0.001 * gradient**2
        x -= 0.02 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return [x.flatten(), np.array(losses)]
