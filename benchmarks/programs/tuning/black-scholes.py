"""Prices of European options, with a polynomial for the normal distribution."""

import numpy as np


def set_up() -> tuple:
    rng = np.random.default_rng(13)
    return rng.uniform(10, 50, 400000), rng.uniform(10, 50, 400000), rng.uniform(0.25, 2, 400000)


def compute_normal_cdf(d: np.ndarray) -> np.ndarray:
    k = 1 / (1 + 0.2316419 * np.abs(d))
    series = k * (
        0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
    )
    tail = np.exp(-0.5 * d**2) / np.sqrt(2 * np.pi) * series
    return np.where(d > 0, 1 - tail, tail)


def run(spot: np.ndarray, strike: np.ndarray, years: np.ndarray) -> list:
    rate, sigma = 0.02, 0.3
    d1 = (np.log(spot / strike) + (rate + 0.5 * sigma**2) * years) / (sigma * np.sqrt(years))
    d2 = d1 - sigma * np.sqrt(years)
    discounted = strike * np.exp(-rate * years)
    call = spot * compute_normal_cdf(d1) - discounted * compute_normal_cdf(d2)
    put = call - spot + discounted
    return [call.flatten(), put.flatten()]
