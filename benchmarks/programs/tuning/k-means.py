"""Lloyd's algorithm, with distances by broadcasting and means by masks."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(11)
    centers = rng.normal(0, 2, (10, 8))
    return (centers[rng.integers(0, 10, 5000)] + rng.normal(size=(5000, 8)),)


def run(points: np.ndarray) -> list:
    centers = points[:10].copy()
    for _ in range(12):
        distances = np.sum((points[:, None, :] - centers[None, :, :]) ** 2, axis=2)
        labels = np.argmin(distances, axis=1)
        for k in range(10):
            centers[k] = points[labels == k].mean(axis=0)
    return [centers.flatten(), labels.flatten()]
