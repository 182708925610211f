"""A wave packet in a harmonic trap, by the split-step Fourier method."""

import numpy as np


def set_up() -> tuple:
    x = np.linspace(-20, 20, 4096, endpoint=False)
    return x, 2 * np.pi * np.fft.fftfreq(4096, 40 / 4096)


def run(x: np.ndarray, k: np.ndarray) -> list:
    dt = 0.002
    psi = np.exp(-0.5 * (x - 1) ** 2 + 2j * x)
    potential = 0.5 * x**2
    kinetic = np.exp(-0.5j * dt * k**2)
    for _ in range(150):
        psi = psi * np.exp(-1j * dt * (potential + np.abs(psi) ** 2))
        psi = np.fft.ifft(kinetic * np.fft.fft(psi))
    return [psi.flatten()]
