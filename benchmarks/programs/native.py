"""Runs programs in NumPy. Prints their times as JSON, and saves their results as .npz files."""

import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np


def time_runs(run: Callable[[], list], min_count: int, min_ms: float) -> list[float]:
    times: list[float] = []
    while len(times) < min_count or sum(times) < min_ms:
        start = perf_counter()
        run()
        times.append(1000 * (perf_counter() - start))
    return times


def measure_program(source_path: str, expected_path: str, phases: list[dict]) -> list[list[float]]:
    program = runpy.run_path(source_path)
    inputs = program["set_up"]()

    def run() -> list:
        return program["run"](*inputs)

    times = [time_runs(run, phase["minCount"], phase["minMs"]) for phase in phases]
    Path(expected_path).parent.mkdir(parents=True, exist_ok=True)
    np.savez(expected_path, *run())
    return times


if __name__ == "__main__":
    request = json.loads(sys.argv[1])
    print(json.dumps([measure_program(*paths, request["phases"]) for paths in request["programs"]]))
