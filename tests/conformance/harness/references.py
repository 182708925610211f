"""NumPy definitions of the functions that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike


def knn_mindistance(
    point: ArrayLike, lowest: ArrayLike, highest: ArrayLike, p: float = 2
) -> np.ndarray:
    inputs = [np.asarray(each) for each in (point, lowest, highest)]
    if not p >= 1 or any(a.ndim == 0 or a.shape[-1:] != inputs[0].shape[-1:] for a in inputs):
        raise ValueError
    dtype = np.result_type(*inputs)
    if dtype.kind == "c":
        raise TypeError
    dtype = dtype if dtype.kind == "f" else np.dtype(float)
    # The range of long double is wide enough for any power of a float64 tested here.
    x, low, high = np.broadcast_arrays(*(a.astype(dtype).astype(np.longdouble) for a in inputs))
    if (low > high).any():
        raise ValueError
    gaps = np.where(x < low, low - x, np.where(x > high, x - high, 0))
    gaps[np.isnan(x) | np.isnan(low) | np.isnan(high)] = np.nan
    distances = (
        gaps.max(-1, initial=0) if p == np.inf else (gaps**p).sum(-1) ** (1 / gaps.dtype.type(p))
    )
    return np.asarray(distances, dtype, order="C")[()]


def format_with_options(*args: object, **keywords: object) -> str:
    with np.printoptions(*args, **keywords):
        return repr(np.array([[0.123456789, np.nan, 1e-9, -np.inf, 5, 6, 7, 8]]))


def convert_whole_floats(values: np.ndarray) -> np.ndarray:
    """numlane takes a float array of whole numbers as indices or counts."""
    values = np.asarray(values)
    is_whole = values.dtype.kind == "f" and np.all(values % 1 == 0)
    return values.astype(np.int64) if is_whole else values
