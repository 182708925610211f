"""Rolling z-scores of log returns, and the outliers of each series."""

import numpy as np


def set_up() -> tuple:
    returns = np.random.default_rng(16).normal(0, 0.01, (2500, 200))
    return (100 * np.exp(np.cumsum(returns, axis=0)),)


def run(prices: np.ndarray) -> list:
    returns = np.diff(np.log(prices), axis=0)
    sums = np.cumsum(returns, axis=0)
    squares = np.cumsum(returns**2, axis=0)
    results = []
    for window in [10, 20, 40, 60, 120, 250]:
        mean = (sums[window:] - sums[:-window]) / window
        variance = (squares[window:] - squares[:-window]) / window - mean**2
        z = (returns[window:] - mean) / np.sqrt(np.maximum(variance, 1e-12))
        outlier_counts = np.sum(np.abs(z) > 2.5, axis=0)
        results += [outlier_counts.flatten(), np.clip(z, -3, 3).std(axis=1).flatten()]
    return results
