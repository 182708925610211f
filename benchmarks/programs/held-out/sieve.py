"""The sieve of Eratosthenes, then run lengths and residues of its result."""

import numpy as np


def set_up() -> tuple:
    return (5000000,)


def run(limit: int) -> list:
    is_prime = np.ones(limit, dtype=bool)
    is_prime[:2] = False
    for i in range(2, int(limit**0.5) + 1):
        if is_prime[i]:
            is_prime[i * i :: i] = False
    primes = np.flatnonzero(is_prime)
    starts = np.flatnonzero(is_prime[1:] != is_prime[:-1]) + 1
    run_lengths = np.diff(starts)
    composite_runs = run_lengths[~is_prime[starts[:-1]]]
    twin_count = np.sum(is_prime[2:] & is_prime[:-2])
    return [
        np.bincount(composite_runs).flatten(),
        np.bincount(primes % 30).flatten(),
        int(twin_count),
    ]
