"""Measures results against long double. accuracy.test.mjs sends the batches and reads the errors."""

import json
import sys

import numpy as np


def compute_i0(x: np.ndarray) -> np.ndarray:
    """NumPy's i0 has coefficients only for float64, so this sums the series."""
    total = term = np.ones_like(x)
    for k in range(1, 600):
        term = term * (x / (2 * k)) ** 2
        total = total + term
    return total


def measure_max_error(name: str, inputs: np.ndarray, actual: np.ndarray) -> dict:
    info = np.finfo(actual.dtype)
    function = compute_i0 if name == "i0" else getattr(np, name)
    exact = function(*inputs.astype(np.longdouble))
    # These cancel near 0, in NumPy too, so their error is in units of the last place of 1.
    size = np.maximum(abs(exact), 1 if name.startswith("logaddexp") else info.tiny)
    errors = abs(actual - exact) / np.ldexp(np.longdouble(info.eps), np.frexp(size)[1] - 1)
    rounded = exact.astype(actual.dtype)
    errors[np.isnan(errors) | (np.signbit(actual) != np.signbit(rounded)) & (exact == 0)] = np.inf
    errors[np.isnan(actual) & np.isnan(exact) | np.isinf(actual) & (actual == rounded)] = 0
    at = errors.argmax()
    return {"ulps": float(min(errors[at], 1e300)), "at": str(inputs[:, at].tolist())}


def main() -> None:
    assert np.finfo(np.longdouble).nmant >= 63, "long double is too short on this platform"
    np.seterr(all="ignore")
    for line in sys.stdin.buffer:
        name, dtype, rows, size = json.loads(line)
        batch = np.frombuffer(sys.stdin.buffer.read(size), dtype).reshape(rows, -1)
        print(json.dumps(measure_max_error(name, batch[:-1], batch[-1])), flush=True)


main()
