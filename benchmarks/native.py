"""Times one benchmark case in native NumPy, as measure.mjs does in JS."""

import io
import json
import math
import statistics
import sys
import timeit
from typing import Any

import numpy as np
from fingerprint import compute_fingerprint, list_shapes


def build_array(recipe: dict[str, Any], seed: int) -> np.ndarray:
    bits = np.arange(math.prod(recipe["shape"]), dtype=np.uint32) + np.uint32(seed << 24)
    bits = (bits ^ (bits >> 16)) * np.uint32(0x21F0AAAD)
    bits = (bits ^ (bits >> 15)) * np.uint32(0x735A2D97)
    values = recipe["low"] + (recipe["high"] - recipe["low"]) * ((bits ^ (bits >> 15)) / 2**32)
    is_integer = not recipe["dtype"].startswith("float")
    array = (
        (np.floor(values) if is_integer else values)
        .astype(recipe["dtype"])
        .reshape(recipe["shape"])
    )
    if recipe.get("layout") == "transposed" and array.ndim > 1:
        return np.asfortranarray(array)
    return np.repeat(array, 2, -1)[..., ::2] if "layout" in recipe else array


def flatten_numbers(result: Any) -> np.ndarray:
    if not isinstance(result, np.ndarray | np.generic | tuple | list | int | float):
        return np.empty(0)
    if isinstance(result, tuple | list):
        return np.concatenate([flatten_numbers(item) for item in result])
    flat = np.ravel(result)
    return flat.astype(complex).view(float) if np.iscomplexobj(flat) else flat.astype(float)


def measure(job: dict[str, Any], recipes: list[Any]) -> dict[str, Any]:
    names: dict[str, Any] = {"np": np, "io": io}
    for i, recipe in enumerate(recipes):
        names["abcd"[i]] = build_array(recipe, i + 1) if isinstance(recipe, dict) else recipe
    exec(job["setUp"], names)
    result = eval(job["expression"], names)
    summary = compute_fingerprint(flatten_numbers(result), list_shapes(result))
    del result
    timer = timeit.Timer(job.get("statement", job["expression"]), globals=names)
    count = 1
    while (batch := timer.timeit(count)) < 0.001:
        count *= 2
    batches = timer.repeat(max(3, int(0.04 / batch)), count)
    return {"fingerprint": summary, "seconds": statistics.median(batches) / count}


job = json.loads(sys.argv[1])
print(json.dumps([measure(job, recipes) for recipes in job["inputs"]]))
