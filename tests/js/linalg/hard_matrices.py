"""A seeded generator of matrices on which decompositions tend to fail."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.linalg


class MatrixGenerator:
    """Each `make_` method returns an m x n matrix of one family."""

    def __init__(self, rng: np.random.Generator, m: int, n: int, is_complex: bool) -> None:
        self.rng, self.m, self.n, self.is_complex = rng, m, n, is_complex
        self.size = max(m, n)
        self.row, self.column = np.indices((m, n))
        # Set by the families whose rank is known by construction.
        self.rank: int | None = None

    def draw_normal(self, *shape: int) -> np.ndarray:
        real = self.rng.standard_normal(shape)
        return real + 1j * self.rng.standard_normal(shape) if self.is_complex else real

    def draw_orthonormal(self, row_count: int, column_count: int) -> np.ndarray:
        return np.linalg.qr(self.draw_normal(row_count, column_count)).Q

    def draw_rank(self) -> int:
        return int(self.rng.integers(1, min(self.m, self.n, self.rng.choice([3, 300])) + 1))

    def apply_spectrum(self, values: np.ndarray) -> np.ndarray:
        left = self.draw_orthonormal(self.m, len(values))
        right = left if self.m == self.n else self.draw_orthonormal(self.n, len(values))
        return left * values @ right.conj().T

    def crop(self, square: np.ndarray) -> np.ndarray:
        return square[: self.m, : self.n]

    def permute(self, square: np.ndarray) -> np.ndarray:
        order = self.rng.permutation(self.size)
        return self.crop(square[order][:, order])

    def make_random(self) -> np.ndarray:
        return self.draw_normal(self.m, self.n)

    def make_zero(self) -> np.ndarray:
        self.rank = 0
        return np.zeros((self.m, self.n))

    def make_constant(self) -> np.ndarray:
        self.rank = 1
        return np.full((self.m, self.n), self.rng.choice([1, 0.1, self.draw_normal(1)[0]]))

    def make_checkerboard(self) -> np.ndarray:
        period = int(self.rng.integers(2, 6))
        board = (self.row + self.column) % period == 0
        self.rank = int(board[:period, :period].sum())
        return board

    def make_constant_blocks(self) -> np.ndarray:
        count = int(self.rng.integers(1, 6))
        values = self.rng.integers(-3, 4, (count, count))
        blocks = np.unique(self.row * count // self.m), np.unique(self.column * count // self.n)
        self.rank = int(np.linalg.matrix_rank(values[np.ix_(*blocks)], tol=1e-8))
        return values[self.row * count // self.m, self.column * count // self.n]

    def make_outer_product(self) -> np.ndarray:
        self.rank = 1
        return (self.row + 1) * (self.column + 1)

    def make_low_rank(self) -> np.ndarray:
        self.rank = self.draw_rank()
        return self.draw_normal(self.m, self.rank) @ self.draw_normal(self.rank, self.n)

    def make_repeated_spectrum(self) -> np.ndarray:
        return self.apply_spectrum(self.rng.integers(-2, 3, min(self.m, self.n)))

    def make_clustered_spectrum(self) -> np.ndarray:
        count = min(self.m, self.n)
        spread = 10.0 ** -self.rng.uniform(6, 16) * self.rng.standard_normal(count)
        return self.apply_spectrum(self.rng.integers(0, 3, count) + spread)

    def make_geometric_spectrum(self) -> np.ndarray:
        return self.apply_spectrum(np.logspace(0, -self.rng.uniform(3, 30), min(self.m, self.n)))

    def make_graph(self) -> np.ndarray:
        density = self.rng.choice([1 / self.size, 3 / self.size, 0.5, 0.97])
        edges = self.rng.random((self.size, self.size)) < density
        return self.crop(edges | edges.T if self.rng.random() < 0.5 else edges)

    def make_hadamard(self) -> np.ndarray:
        return (-1.0) ** np.bitwise_count(self.row & self.column)

    def make_toeplitz(self) -> np.ndarray:
        diagonals = self.draw_normal(2 * self.size)
        if self.rng.random() < 0.5:
            diagonals = np.round(diagonals)
        bandwidth = self.rng.choice([1, 2, self.size])
        return diagonals[self.row - self.column] * (abs(self.row - self.column) <= bandwidth)

    def make_triangular(self) -> np.ndarray:
        full = self.make_random() if self.rng.random() < 0.5 else np.ones((self.m, self.n))
        return np.tril(full) if self.rng.random() < 0.5 else np.triu(full)

    def make_permuted_triangular(self) -> np.ndarray:
        return self.permute(np.triu(np.round(2 * self.draw_normal(self.size, self.size))))

    def make_permuted_block_triangular(self) -> np.ndarray:
        block = np.sort(self.rng.integers(0, self.size // 2 + 1, self.size))
        return self.permute(self.draw_normal(self.size, self.size) * (block[:, None] <= block))

    def make_graded(self) -> np.ndarray:
        weights = np.logspace(0, -self.rng.choice([8, 20, 140]), self.size)
        weights = self.rng.choice([weights, weights[::-1], self.rng.permutation(weights)])
        left, right = self.rng.choice([(1, 0), (0, 1), (1, 1), (1, -1)])
        return weights[self.row] ** left * self.make_random() * weights[self.column] ** right

    def make_wide_range_band(self) -> np.ndarray:
        exponents = self.rng.uniform(-self.rng.choice([20, 300]), 0, (self.m, self.n))
        offset = self.column - self.row
        return (
            self.make_random() * 10**exponents * (offset <= 1) * (offset >= -self.rng.integers(2))
        )

    def make_wide_range_sparse(self) -> np.ndarray:
        exponents = self.rng.uniform(-1, 1, (self.m, self.n)) * self.rng.choice([16, 300])
        return self.make_random() * 10**exponents * (self.rng.random((self.m, self.n)) < 0.6)

    def make_near_identity(self) -> np.ndarray:
        return np.eye(self.m, self.n) + self.make_random() * 10 ** self.rng.uniform(-18, -12)

    def make_hilbert(self) -> np.ndarray:
        return 1 / (self.row + self.column + 1)

    def make_glued_wilkinson(self) -> np.ndarray:
        index = np.arange(self.size) % 21
        beside = np.where(index[1:] == 0, 10.0 ** -self.rng.uniform(0, 16), 1)
        return self.crop(np.diag(abs(index - 10)) + np.diag(beside, 1) + np.diag(beside, -1))

    def make_companion(self) -> np.ndarray:
        exponents = self.rng.uniform(-1, 1, self.size + 2) * self.rng.choice([0, 3, 15])
        return self.crop(scipy.linalg.companion(self.draw_normal(self.size + 2) * 10**exponents))

    def make_jordan(self) -> np.ndarray:
        block = self.rng.integers(-1, 3) * np.eye(self.size) + np.eye(self.size, k=1)
        block[-1, 0] += self.rng.choice([0, 0, 1e-10, 1e-100])
        basis = self.draw_orthonormal(self.size, self.size)
        return self.crop(self.rng.choice([block, block.T, basis @ block @ basis.conj().T]))

    def make_cyclic_permutation(self) -> np.ndarray:
        return self.crop(np.roll(np.eye(self.size), self.rng.integers(1, 4), 0))

    def make_skew(self) -> np.ndarray:
        square = np.round(self.draw_normal(self.size, self.size))
        return self.crop(square - square.T)


FAMILIES: dict[str, Callable[[MatrixGenerator], np.ndarray]] = {
    name.removeprefix("make_"): method
    for name, method in vars(MatrixGenerator).items()
    if name.startswith("make_")
}
# The exponents of the largest element, down to subnormal matrices.
EXTREME_EXPONENTS = [-1030, -1015, -990, -530, -460, -90, 455, 520, 990, 1010, 1023]


@dataclass
class Case:
    description: str
    matrix: np.ndarray
    rank: int | None


def generate_case(rng: np.random.Generator, index: int) -> Case:
    """Cycles through the families. One case in 50 is large, and one in 3 is scaled."""
    family = list(FAMILIES)[index % len(FAMILIES)]
    low, high = [(1, 8), (9, 40), (41, 110), (111, 300)][rng.choice(4, p=[0.5, 0.4, 0.08, 0.02])]
    m = n = int(rng.integers(low, high + 1))
    if rng.random() < 0.35:
        m, n = map(int, rng.permutation([m, rng.integers(1, m + 1)]))
    generator = MatrixGenerator(rng, m, n, is_complex=rng.random() < 0.35)
    matrix = FAMILIES[family](generator) * 1.0
    if generator.is_complex and not np.iscomplexobj(matrix):
        matrix = matrix * rng.choice([1 + 0j, 1j, 1 + 1j, 0.6 - 0.8j])
    description = f"case {index}: {family} {matrix.dtype} {m} x {n}"
    if rng.random() < 1 / 3:
        exponent = int(rng.choice(EXTREME_EXPONENTS))
        matrix = scale(matrix, exponent - get_exponent(matrix))
        description += f" at 2^{exponent}"
    return Case(description, matrix, generator.rank)


def scale(array: np.ndarray, exponent: int) -> np.ndarray:
    """Returns array * 2**exponent."""
    return np.ldexp(np.ascontiguousarray(array).view(np.float64), exponent).view(array.dtype)


def get_exponent(array: np.ndarray) -> int:
    """Returns the exponent e for which the largest component is in [2**(e - 1), 2**e)."""
    return int(np.frexp(max(abs(array.real).max(), abs(array.imag).max()))[1])
