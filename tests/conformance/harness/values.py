"""Seeded contents for test arrays. operands.mjs describes the kinds."""

import functools
import math
from typing import Any

import numpy as np


@functools.cache
def get_edge_values(dtype: np.dtype) -> np.ndarray:
    if dtype.kind == "f":
        info = np.finfo(dtype)
        magnitudes = [0.0, 0.5, 1, 1.5, 2.5, np.inf, info.max, info.tiny, info.smallest_subnormal]
        return np.array([*magnitudes, *(-m for m in magnitudes), np.nan], dtype)
    limits = np.iinfo(dtype)
    small = [0, 1, 2, limits.bits - 1, limits.bits, -1 if limits.min else 3]
    return np.array([*small, limits.min, limits.min + 1, limits.max, limits.max - 1], dtype)


def generate_reals(rng: np.random.Generator, dtype: np.dtype, count: int, kind: Any) -> np.ndarray:
    if isinstance(kind, dict):
        if dtype.kind == "f":
            return rng.uniform(kind["low"], kind["high"], count).astype(dtype)
        low = max(kind["low"], 0) if dtype.kind == "u" else kind["low"]
        return rng.integers(low, kind["high"], count).astype(dtype)
    if kind == "small":
        return rng.integers(0 if dtype.kind == "u" else -4, 5, count).astype(dtype)
    if dtype.kind == "f":
        values = (rng.standard_normal(count) * 10.0 ** rng.integers(-2, 3, count)).astype(dtype)
    else:
        values = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
        values = values >> rng.integers(0, 8 * dtype.itemsize, count).astype(dtype)
    if kind == "finite":
        return values
    edges = {
        "edges": get_edge_values(dtype),
        "nans": np.array([np.nan if dtype.kind == "f" else 0]),
    }[kind]
    edge_samples = edges[rng.integers(0, len(edges), count)].astype(dtype)
    return np.where(rng.random(count) < 0.25, edge_samples, values)


def generate(rng: np.random.Generator, name: str, shape: list[int], kind: Any) -> np.ndarray:
    dtype = np.dtype(name)
    count = math.prod(shape)
    if isinstance(kind, tuple):
        return np.array(kind, dtype).reshape(count)
    if kind == "counting bits":
        return np.arange(count).astype(f"u{dtype.itemsize}").view(dtype)
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    if dtype.kind == "c":
        return generate_reals(rng, np.finfo(dtype).dtype, 2 * count, kind).view(dtype)
    return generate_reals(rng, dtype, count, kind)
