"""Fills the gaps of an irregular series, averages it by the minute, and smooths that."""

import numpy as np

seconds = np.cumsum(np.arange(120) % 7 + 1)
readings = 20 + 3 * np.sin(seconds / 50)
readings[5::11] = np.nan

last_good = np.maximum.accumulate(np.where(np.isnan(readings), 0, np.arange(readings.size)))
filled = readings[last_good]

minutes = seconds // 60
starts = np.flatnonzero(np.diff(minutes, prepend=-1))
counts = np.diff(np.append(starts, minutes.size))
means = np.add.reduceat(filled, starts) / counts
windows = np.lib.stride_tricks.sliding_window_view(np.pad(means, 1, mode="edge"), 3)

print(counts)
print(means.round(3))
print(windows.mean(axis=1).round(3))
print(np.nanmax(readings[:110].reshape(-1, 22), axis=1).round(3))
