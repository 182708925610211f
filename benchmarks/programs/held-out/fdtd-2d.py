"""Maxwell's equations on a staggered grid, with a point source and absorbing edges."""

import numpy as np


def set_up() -> tuple:
    y = np.linspace(-1, 1, 300)[:, None]
    x = np.linspace(-1, 1, 360)[None, :]
    permittivity = np.where((x - 0.1) ** 2 + y**2 < 0.01, 4.0, 1.0)
    return permittivity, np.exp(-0.1 * (x**8 + y**8))


def run(permittivity: np.ndarray, damping: np.ndarray) -> list:
    ez = np.zeros((300, 360))
    hx = np.zeros((300, 359))
    hy = np.zeros((299, 360))
    for t in range(40):
        hx -= 0.5 * (ez[:, 1:] - ez[:, :-1])
        hy += 0.5 * (ez[1:] - ez[:-1])
        curl = (hy[1:, 1:-1] - hy[:-1, 1:-1]) - (hx[1:-1, 1:] - hx[1:-1, :-1])
        ez[1:-1, 1:-1] += 0.5 * curl / permittivity[1:-1, 1:-1]
        ez[150, 175] += np.sin(0.3 * t)
        ez *= damping
    return [ez.flatten(), float(np.sum(permittivity * ez**2))]
