"""The summary of a result that computeFingerprint in fingerprint.mjs gives."""

from typing import Any

import numpy as np


def list_shapes(result: Any) -> list[tuple[int, ...]]:
    if isinstance(result, tuple | list):
        return [shape for item in result for shape in list_shapes(item)]
    return [result.shape] if isinstance(result, np.ndarray) and result.ndim > 0 else []


def compute_fingerprint(numbers: np.ndarray, shapes: list[tuple[int, ...]]) -> dict[str, Any]:
    numbers = numbers.astype(np.float64)
    residues = np.arange(numbers.size) % 65521
    hashes = (residues * residues * 31 + residues * 7919 + 12345) % 65521
    weights = np.where(hashes % 2 == 0, 1, -1) * (1 + hashes / 65521)
    terms = np.arcsinh(np.where(np.isfinite(numbers), numbers, 0))
    codes = np.isnan(numbers) + 2 * np.isposinf(numbers) + 3 * np.isneginf(numbers)
    return {
        "count": numbers.size,
        "sum": float(weights @ terms),
        "norm": float(np.linalg.norm(terms)),
        "nonFinite": float(weights @ codes),
        "shapes": shapes,
    }
