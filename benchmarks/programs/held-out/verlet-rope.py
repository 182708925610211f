"""A damped rope of springs under gravity, by position Verlet."""

import numpy as np


def set_up() -> tuple:
    s = np.linspace(0, 1, 300)
    return (np.stack([s, -0.05 * np.sin(np.pi * s)], axis=1),)


def run(initial: np.ndarray) -> list:
    position, previous = initial, initial
    gravity = np.array([0, -9.81])
    dt, rest_length = 1e-4, 0.003
    for _ in range(1000):
        segment = position[1:] - position[:-1]
        length = np.sqrt(np.sum(segment**2, axis=1, keepdims=True))
        tension = 1e6 * (length - rest_length) * segment / length
        acceleration = np.zeros_like(position)
        acceleration[1:-1] = tension[1:] - tension[:-1] + gravity
        position, previous = (
            position + 0.999 * (position - previous) + acceleration * dt**2,
            position,
        )
    return [position.flatten()]
