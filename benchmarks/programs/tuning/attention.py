"""Layers of layer norm and causal multi-head attention, in float32."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(7)
    return rng.normal(size=(384, 64)).astype(np.float32), rng.normal(0, 0.1, (6, 4, 64, 64)).astype(
        np.float32
    )


def split_heads(x: np.ndarray) -> np.ndarray:
    return x.reshape(384, 4, 16).transpose(1, 0, 2)


def run(x: np.ndarray, layers: np.ndarray) -> list:
    mask = np.tri(384, dtype=bool)
    for wq, wk, wv, wo in layers:
        h = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
        q, k, v = split_heads(h @ wq), split_heads(h @ wk), split_heads(h @ wv)
        scores = np.where(mask, q @ k.transpose(0, 2, 1) / 4, -np.inf)
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        weights = weights / weights.sum(axis=-1, keepdims=True)
        x = x + (weights @ v).transpose(1, 0, 2).reshape(384, 64) @ wo
    return [x.flatten()]
