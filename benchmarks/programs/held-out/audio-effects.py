"""Tremolo, echo, soft clipping and a level meter on int16 stereo, in float32."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(6).integers(-20000, 20000, (960000, 2), dtype=np.int16),)


def run(pcm: np.ndarray) -> list:
    samples = pcm.astype(np.float32) / 32768
    mono = 0.5 * (samples[:, 0] + samples[:, 1])
    mono = mono - mono.mean()
    t = np.arange(mono.size, dtype=np.float32) / 48000
    wet = mono * (1 + 0.3 * np.sin(2 * np.pi * 5 * t))
    for delay, gain in [(2400, 0.5), (7200, 0.3), (12000, 0.2)]:
        wet[delay:] += gain * mono[:-delay]
    wet = np.tanh(1.5 * wet) * np.minimum(t / 0.5, 1)
    wet = 0.9 * wet / np.abs(wet).max()
    level = 20 * np.log10(np.sqrt(np.mean(wet.reshape(-1, 480) ** 2, axis=1)) + 1e-6)
    stereo = np.stack([0.8 * wet + 0.2 * samples[:, 0], 0.8 * wet + 0.2 * samples[:, 1]], axis=1)
    return [stereo.flatten(), level.flatten()]
