"""Contrast, blur and a Sobel edge overlay on a uint8 RGB frame, in float32."""

import numpy as np


def set_up() -> tuple:
    return (np.random.default_rng(5).integers(0, 256, (720, 1280, 3), dtype=np.uint8),)


def run(image: np.ndarray) -> list:
    rgb = image.astype(np.float32) / 255
    rgb = np.clip((rgb - 0.5) * 1.2 + 0.5, 0, 1)
    gray = 0.299 * rgb[:, :, 0] + 0.587 * rgb[:, :, 1] + 0.114 * rgb[:, :, 2]
    p = np.pad(gray, 2, mode="edge")
    p = (p[:-2] + 2 * p[1:-1] + p[2:]) / 4
    p = (p[:, :-2] + 2 * p[:, 1:-1] + p[:, 2:]) / 4
    dx = p[:, 2:] - p[:, :-2]
    dy = p[2:] - p[:-2]
    gx = dx[:-2] + 2 * dx[1:-1] + dx[2:]
    gy = dy[:, :-2] + 2 * dy[:, 1:-1] + dy[:, 2:]
    magnitude = np.sqrt(gx**2 + gy**2)
    is_edge = magnitude > 0.5 * magnitude.max()
    output = (np.where(is_edge[:, :, None], 1, rgb) * 255).astype(np.uint8)
    return [output.flatten(), int(is_edge.sum())]
