"""Lloyd's algorithm on three rings of points."""

import numpy as np

angles = np.linspace(0, 2 * np.pi, 50, endpoint=False)
ring = np.column_stack([np.cos(angles), np.sin(angles)])
points = np.concatenate([ring + [0, 1], 2 * ring + [6, 2], 0.5 * ring + [3, 7]])

k = 3
centers = points[[0, 20, 60]]
for _ in range(100):
    distances = ((points[:, np.newaxis] - centers) ** 2).sum(axis=2)
    labels = distances.argmin(axis=1)
    moved = np.array([points[labels == j].mean(axis=0) for j in range(k)])
    if np.allclose(moved, centers):
        break
    centers = moved

print(centers.round(3) + 0)
print((labels == np.arange(k)[:, None]).sum(axis=1))
print(f"{distances.min(axis=1).sum():.3f}")
