"""D2Q9 flow past a cylinder."""

import numpy as np

CX = [0, 1, 0, -1, 0, 1, -1, -1, 1]
CY = [0, 0, 1, 0, -1, 1, 1, -1, -1]
WEIGHTS = [4 / 9] + [1 / 9] * 4 + [1 / 36] * 4
OPPOSITE = [0, 3, 4, 1, 2, 7, 8, 5, 6]


def set_up() -> tuple:
    f = 1 + 0.01 * np.random.default_rng(4).normal(size=(60, 200, 9))
    f[:, :, 1] += 0.5
    x, y = np.meshgrid(np.arange(200), np.arange(60))
    return f * np.array(WEIGHTS), (x - 50) ** 2 + (y - 30) ** 2 < 100


def run(initial: np.ndarray, cylinder: np.ndarray) -> list:
    f = initial.copy()
    cx, cy = np.array(CX), np.array(CY)
    for _ in range(15):
        for i in range(9):
            f[:, :, i] = np.roll(f[:, :, i], (CY[i], CX[i]), axis=(0, 1))
        reflected = f[cylinder][:, OPPOSITE]
        rho = np.sum(f, axis=2)
        ux = np.sum(f * cx, axis=2) / rho
        uy = np.sum(f * cy, axis=2) / rho
        equilibrium = np.zeros_like(f)
        for i in range(9):
            cu = CX[i] * ux + CY[i] * uy
            equilibrium[:, :, i] = (
                rho * WEIGHTS[i] * (1 + 3 * cu + 4.5 * cu**2 - 1.5 * (ux**2 + uy**2))
            )
        f += (equilibrium - f) / 0.6
        f[cylinder] = reflected
    return [f.flatten()]
