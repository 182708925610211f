"""Times SciPy's tree on one thread. The data and then the queries arrive on standard input."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

sys.path.append(str(Path(__file__).parent.parent))
from fingerprint import compute_fingerprint


def time_call(call: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the median time of five calls, or of as many as two seconds allow."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return result, statistics.median_low(times)


job = json.loads(sys.argv[1])
points = np.frombuffer(sys.stdin.buffer.read()).reshape(-1, job["m"])
data, queries = points[: job["n"]], points[job["n"] :]
tree, seconds = time_call(partial(KDTree, data))
results = {"build": {"seconds": seconds, "fingerprint": compute_fingerprint(np.empty(0), [])}}
for k in (1, 10):
    (_, indices), seconds = time_call(partial(tree.query, queries, k))
    summary = compute_fingerprint(indices.ravel(), [])
    results[f"batch, k={k}"] = {"seconds": seconds / len(queries), "fingerprint": summary}
print(json.dumps(results))
