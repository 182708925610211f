"""A count-min sketch of uint32 keys, with MurmurHash3's finalizer."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(18).integers(0, 2**32, 1500000, dtype=np.uint32),)


def run(keys: np.ndarray) -> list:
    sketch = np.zeros((4, 4096), dtype=np.int64)
    for row in range(4):
        h = keys ^ (0x3C6EF372 * (row + 1))
        h = (h ^ (h >> 16)) * 0x85EBCA6B
        h = (h ^ (h >> 13)) * 0xC2B2AE35
        h = h ^ (h >> 16)
        sketch[row] = np.bincount(h & 4095, minlength=4096)
    return [sketch.flatten()]
