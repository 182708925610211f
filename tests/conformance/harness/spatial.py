"""SciPy's results, sorted in numlane's order where SciPy's order is unspecified."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree, distance


def knn(data: Any, queries: Any, k: int = 1, metric: str = "euclidean", **keywords: Any) -> Any:
    data, queries = np.asarray(data), np.asarray(queries)
    if data.dtype.kind == "c" or queries.dtype.kind == "c":
        raise TypeError
    if k < 1 or not (np.isfinite(data).all() and np.isfinite(queries).all()):
        raise ValueError
    table = distance.cdist(queries.reshape(-1, queries.shape[-1]), data, metric, **keywords)
    order = np.argsort(table, kind="stable")[:, :k]
    missing = [(0, 0), (0, k - order.shape[1])]
    distances = np.pad(np.take_along_axis(table, order, 1), missing, constant_values=np.inf)
    indices = np.pad(order, missing, constant_values=len(data))
    return [each.reshape(*queries.shape[:-1], k) for each in (distances, indices)]


def cdist_by_hypot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    gaps = a.astype(float)[:, None] - b.astype(float)
    distances = np.where(np.isnan(gaps).any(-1), np.nan, np.hypot.reduce(gaps, -1, initial=0))
    return distances.copy()


def pdist_by_hypot(x: np.ndarray) -> np.ndarray:
    return cdist_by_hypot(x, x)[np.triu_indices(len(x), 1)]


def sort_nested(neighbors: Any) -> Any:
    if isinstance(neighbors, set):
        return sorted(neighbors)
    if isinstance(neighbors, np.ndarray) and neighbors.dtype == object:
        return [sort_nested(item) for item in neighbors]
    if isinstance(neighbors, list):
        return (
            [sort_nested(item) for item in neighbors]
            if any(isinstance(item, list) for item in neighbors)
            else sorted(neighbors)
        )
    return neighbors


def call_tree(method: str, data: Any, *args: Any, **keywords: Any) -> Any:
    """`other` is given as its points, or as None for the tree itself."""
    tree = KDTree(data)
    if method in ("query_ball_tree", "count_neighbors"):
        args = (tree if args[0] is None else KDTree(args[0]), *args[1:])
    result = getattr(tree, method)(*args, **keywords)
    if keywords.get("output_type") == "ndarray":
        return result[np.lexsort(result.T[::-1])]
    return sort_nested(result)
