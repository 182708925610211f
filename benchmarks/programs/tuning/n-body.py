"""Softened gravity between all pairs of bodies, by broadcasting."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(3)
    return rng.normal(size=(200, 3)), 0.1 * rng.normal(size=(200, 3)), rng.random(200) / 200


def run(position0: np.ndarray, velocity0: np.ndarray, mass: np.ndarray) -> list:
    position, velocity = position0.copy(), velocity0.copy()
    dt = 0.01
    for _ in range(15):
        offset = position[None, :, :] - position[:, None, :]
        squared_distance = np.sum(offset**2, axis=2) + 0.01
        weight = mass * squared_distance**-1.5
        velocity += dt * np.sum(offset * weight[:, :, None], axis=1)
        position += dt * velocity
    return [position.flatten(), float(0.5 * np.sum(mass[:, None] * velocity**2))]
