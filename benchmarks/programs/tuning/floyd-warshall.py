"""Shortest paths between all pairs of nodes, in int32."""

import numpy as np


def set_up() -> tuple:
    weights = np.random.default_rng(21).integers(1, 1000, (360, 360), dtype=np.int32)
    np.fill_diagonal(weights, 0)
    return (weights,)


def run(weights: np.ndarray) -> list:
    distance = weights
    for k in range(len(weights)):
        distance = np.minimum(distance, distance[:, k, None] + distance[k, :])
    return [distance.flatten()]
