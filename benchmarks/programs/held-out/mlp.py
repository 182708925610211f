"""Batched inference through a three-layer classifier, in float32."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(8)
    shapes = [(24576, 64), (64, 128), (128,), (128, 64), (64,), (64, 10), (10,)]
    return tuple(rng.normal(0, 0.2, shape).astype(np.float32) for shape in shapes)


def run(
    features: np.ndarray,
    w1: np.ndarray,
    b1: np.ndarray,
    w2: np.ndarray,
    b2: np.ndarray,
    w3: np.ndarray,
    b3: np.ndarray,
) -> list:
    outputs = []
    for start in range(0, len(features), 128):
        h = np.maximum(features[start : start + 128] @ w1 + b1, 0)
        h = h @ w2 + b2
        h = 0.5 * h * (1 + np.tanh(0.7978846 * (h + 0.044715 * h * h * h)))
        logits = h @ w3 + b3
        e = np.exp(logits - logits.max(axis=1, keepdims=True))
        outputs.append(e / e.sum(axis=1, keepdims=True))
    return [np.concatenate(outputs).flatten()]
