"""A constant-velocity Kalman filter with four states."""

import numpy as np


def set_up() -> tuple:
    return (np.cumsum(np.random.default_rng(20).normal(0.1, 1, (1500, 2)), axis=0),)


def run(measurements: np.ndarray) -> list:
    f = np.eye(4) + 0.1 * np.eye(4, k=2)
    h = np.eye(2, 4)
    q, r = 0.01 * np.eye(4), 0.5 * np.eye(2)
    x, p = np.zeros(4), np.eye(4)
    track = np.zeros((len(measurements), 4))
    for t in range(len(measurements)):
        x = f @ x
        p = f @ p @ f.T + q
        gain = p @ h.T @ np.linalg.inv(h @ p @ h.T + r)
        x = x + gain @ (measurements[t] - h @ x)
        p = (np.eye(4) - gain @ h) @ p
        track[t] = x
    return [track.flatten(), p.flatten()]
