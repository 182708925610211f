"""Measures the errors of numlane's decompositions of hard matrices, beside a live NumPy's.

Usage: check_decompositions.py <seed> <case count>. Each line out is a call for numlane to make,
which it answers on one line in. The last line out holds the failures and the largest errors.
"""

import base64
import json
import sys
from collections import Counter
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from hard_matrices import Case, generate_case, get_exponent, scale
from scipy.optimize import linear_sum_assignment

EPS = 2.0**-52
# An error may be this many times (n + 2) * eps, where n is the longer dimension.
MAX_ERROR_RATIO = 4
# Where a problem is so ill-conditioned that NumPy misses that bound, this many times NumPy's error.
MAX_NUMPY_RATIO = 10
# LAPACK deflates a bidiagonal matrix at this relative size, so NumPy's own SVD is this uncertain.
NUMPY_SVD_ERROR = 50 * EPS

Errors = dict[str, float]


def encode(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    data = base64.b64encode(value.tobytes()).decode()
    return {"dtype": value.dtype.name, "shape": value.shape, "data": data}


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    return np.frombuffer(base64.b64decode(value["data"]), value["dtype"]).reshape(value["shape"])


class RemoteLinalg:
    """numlane's np.linalg."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            print(json.dumps({"name": name, "args": [encode(arg) for arg in args]}), flush=True)
            reply = json.loads(sys.stdin.readline())
            if "error" in reply:
                raise np.linalg.LinAlgError(reply["error"])
            return decode(reply["result"])

        return call


def compute_norm(array: np.ndarray) -> float:
    """Returns the Frobenius norm, without overflow or underflow."""
    exponent = get_exponent(np.atleast_1d(array))
    return np.ldexp(np.linalg.norm(scale(array, -exponent)), exponent)


def divide_norms(error: np.ndarray, reference: float) -> float:
    return compute_norm(error) / reference if error.any() else 0


def measure_orthogonality(q: np.ndarray) -> float:
    return abs(q.conj().T @ q - np.eye(q.shape[1])).max()


class Problem:
    """A matrix, and the same one scaled to near 1, on which errors can be measured at any scale."""

    def __init__(self, a: np.ndarray) -> None:
        self.a = a
        self.exponent = get_exponent(a)
        self.unit = self.rescale(a)
        self.singular_values = np.linalg.svdvals(self.unit)
        # Subnormal results are rounded to multiples of 2**-1074, which counts as eps of this.
        self.underflow = np.ldexp(1.0, -1022 - self.exponent)
        self.norm = self.singular_values[0] + self.underflow
        self.frobenius = compute_norm(self.unit) + self.underflow

    def rescale(self, result: np.ndarray) -> np.ndarray:
        return scale(result, -self.exponent)

    def measure_singular_values(self, s: np.ndarray) -> float:
        return abs(self.rescale(s) - self.singular_values).max() / self.norm - NUMPY_SVD_ERROR


def measure_svd(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    u, s, vh = linalg.svd(p.a, data.is_full)
    product = u[:, : len(s)] * p.rescale(s) @ vh[: len(s)]
    return {
        "residual": divide_norms(product - p.unit, p.frobenius),
        "orthogonality": max(measure_orthogonality(u), measure_orthogonality(vh.conj().T)),
        "values": p.measure_singular_values(s),
        "order": float(s[-1] < 0 or (np.diff(s) > 0).any()),
    }


def measure_svdvals(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    return {"values": p.measure_singular_values(linalg.svdvals(p.a))}


def measure_qr(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    q, r = linalg.qr(p.a, "complete" if data.is_full else "reduced")
    return {
        "residual": divide_norms(q @ np.triu(p.rescale(r)) - p.unit, p.frobenius),
        "orthogonality": measure_orthogonality(q),
    }


def measure_matrix_rank(linalg: Any, data: SimpleNamespace) -> Errors:
    return {"rank": np.inf if linalg.matrix_rank(data.general.a) != data.rank else 0}


def measure_pinv(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    error = scale(linalg.pinv(p.a), p.exponent) - data.pseudoinverse
    relative = divide_norms(error, compute_norm(data.pseudoinverse))
    # An error this large means that the rank is wrong.
    return {"values": relative / data.condition - NUMPY_SVD_ERROR if relative < 0.01 else np.inf}


def measure_lstsq(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    x, _, rank, _ = linalg.lstsq(p.a, data.b)
    b = p.rescale(data.b)
    bound = compute_norm(data.pseudoinverse) * compute_norm(b) * data.condition
    error = divide_norms(x - data.pseudoinverse @ b, bound) - NUMPY_SVD_ERROR
    return {"values": error if rank == data.rank else np.inf}


def measure_eigh(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.hermitian
    values, vectors = linalg.eigh(np.triu(p.a), "U") if data.is_full else linalg.eigh(np.tril(p.a))
    values, expected = p.rescale(values), np.linalg.eigvalsh(p.unit)
    return {
        "residual": divide_norms(p.unit @ vectors - vectors * values, p.frobenius),
        "orthogonality": measure_orthogonality(vectors),
        "values": abs(values - expected).max() / p.norm,
        "values alone": abs(p.rescale(linalg.eigvalsh(p.a)) - expected).max() / p.norm,
    }


def measure_eig(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    values, vectors = linalg.eig(p.a)
    # Each eigenvalue is compared within its condition number. Defective ones have only the trace.
    expected, right = np.linalg.eig(p.unit)
    try:
        conditions = np.linalg.norm(np.linalg.inv(right), axis=1)
    except np.linalg.LinAlgError:
        conditions = np.full(len(expected), np.inf)

    conditions = np.nan_to_num(conditions, nan=np.inf)
    # An eigenvalue within the error bound of another may be paired with that one's perturbation.
    overlaps = abs(expected[:, None] - expected) <= conditions * len(expected) * EPS * p.norm
    conditions = np.where(overlaps, conditions, 0).max(axis=1)

    def measure_values(actual: np.ndarray) -> float:
        errors = abs(p.rescale(actual)[:, None] - expected) / conditions
        if not np.isfinite(errors).all():
            return np.inf
        trace_error = abs(p.rescale(actual).sum() - p.unit.trace()) / len(actual)
        return max(errors[linear_sum_assignment(errors)].max(), trace_error) / p.norm

    residuals = np.linalg.norm(p.unit @ vectors - vectors * p.rescale(values), axis=0)
    return {
        "residual": residuals.max() / p.norm,
        "norms": abs(np.linalg.norm(vectors, axis=0) - 1).max(),
        "values": measure_values(values),
        "values alone": measure_values(linalg.eigvals(p.a)),
    }


def measure_solve(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    x = linalg.solve(p.a, data.b)
    return {"residual": divide_norms(p.unit @ x - p.rescale(data.b), p.norm * compute_norm(x))}


def measure_inv(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    x = scale(linalg.inv(p.a), p.exponent)
    return {"residual": divide_norms(p.unit @ x - np.eye(len(x)), p.norm * compute_norm(x))}


def measure_det(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.general
    sign, log = linalg.slogdet(p.a)
    expected_sign, expected_log = np.linalg.slogdet(p.unit)
    expected_log += len(p.a) * p.exponent * np.log(2)
    condition = p.norm / p.singular_values[-1]
    bound = condition + abs(expected_log) + abs(np.log(p.singular_values)).sum()
    errors = {"sign": abs(sign - expected_sign) / condition, "log": abs(log - expected_log) / bound}
    if abs(expected_log) < 700:
        errors["value"] = abs(linalg.det(p.a) / (expected_sign * np.exp(expected_log)) - 1) / bound
    return errors


def measure_cholesky(linalg: Any, data: SimpleNamespace) -> Errors:
    p = data.definite
    lower = scale(linalg.cholesky(np.tril(p.a)), -(p.exponent // 2))
    product = scale(lower @ lower.conj().T, -(p.exponent % 2))
    return {"residual": divide_norms(product - p.unit, p.frobenius)}


def prepare_checks(case: Case, rng: np.random.Generator) -> tuple[SimpleNamespace, list[Any]]:
    """Returns the inputs of a case, and the measurements that are defined for it."""
    p = Problem(case.matrix)
    m, n = p.a.shape
    s = p.singular_values
    data = SimpleNamespace(general=p, is_full=bool(rng.integers(2)), rank=case.rank)
    data.b = scale(rng.uniform(-1, 1, (m, rng.choice([1, 2, 9]))), p.exponent - 8)
    if abs(np.ldexp(s[0], p.exponent - 1024) - 1) < 1e-12:
        return data, []  # whether the largest value overflows depends on its last bit
    checks = [measure_svd, measure_svdvals, measure_qr]

    is_regular = s[-1] > 1e-10 * s[0]
    if is_regular:
        data.rank = len(s)
    if data.rank is not None:
        data.condition = p.norm / s[data.rank - 1] if data.rank else 1
        u, values, vh = np.linalg.svd(p.unit, False)
        data.pseudoinverse = (u[:, : data.rank] / values[: data.rank] @ vh[: data.rank]).conj().T
        checks += [measure_matrix_rank, measure_pinv, measure_lstsq]
    if m == n:
        data.hermitian = Problem(
            np.tril(p.a, -1) + np.tril(p.a, -1).conj().T + np.diag(p.a.diagonal().real)
        )
        gram = p.unit @ p.unit.conj().T + 1e-10 * (s[0] ** 2 + 1) * np.eye(n)
        data.definite = Problem(scale(gram, p.exponent - get_exponent(gram)))
        checks += [measure_eigh, measure_eig, measure_cholesky]
        if is_regular:
            checks += [measure_solve, measure_inv, measure_det]
    return data, checks


def try_measure(measure: Callable[..., Errors], linalg: Any, data: SimpleNamespace) -> Errors:
    try:
        return measure(linalg, data)
    except np.linalg.LinAlgError as error:
        return {f"raised {error}": np.inf}


def main() -> None:
    np.seterr(all="ignore")
    seed, case_count = map(int, sys.argv[1:])
    failures: list[str] = []
    largest: Errors = {}
    passed: Counter[str] = Counter()
    for index in range(case_count):
        rng = np.random.default_rng([seed, index])
        case = generate_case(rng, index)
        data, checks = prepare_checks(case, rng)
        unit = (max(case.matrix.shape) + 2) * EPS
        for measure in checks:
            function = measure.__name__.removeprefix("measure_")
            errors = try_measure(measure, RemoteLinalg(), data)
            excess = {
                key: error for key, error in errors.items() if not error <= MAX_ERROR_RATIO * unit
            }
            if not excess:
                passed[function] += 1
                largest[function] = max(largest.get(function, 0), max(errors.values()) / unit)
                continue
            numpy_errors = try_measure(measure, np.linalg, data)
            if not all(error < 1e-6 for error in numpy_errors.values()):
                continue  # NumPy overflows or fails too
            failures += [
                f"{case.description}: {function} {key} is {error / unit:.3g} (n + 2) eps,"
                f" and NumPy's {numpy_errors.get(key, 0) / unit:.3g}"
                for key, error in excess.items()
                if not (
                    numpy_errors.get(key, 0) > unit and error <= MAX_NUMPY_RATIO * numpy_errors[key]
                )
            ]
    print(json.dumps({"failures": failures, "largest": largest, "passed": passed}), flush=True)


if __name__ == "__main__":
    main()
