"""Stretches an image's contrast, then standardizes it for a neural network."""

import numpy as np

y, x = np.indices((48, 64))
red = 120 + 80 * np.sin(x / 9)
green = 2 * y + 40
blue = (x * y) % 170 + 30
image = np.stack([red, green, blue], axis=-1).astype(np.uint8)

low = image.min(axis=(0, 1))
high = image.max(axis=(0, 1))
stretched = np.clip((image - low) / (high - low) * 255, 0, 255).round().astype(np.uint8)
gray = (stretched * np.array([0.299, 0.587, 0.114])).sum(axis=2)
centered = image - image.mean()

pixels = stretched.astype(np.float32) / 255
standard = (pixels - pixels.mean(axis=(0, 1))) / pixels.std(axis=(0, 1))
batch = standard.transpose(2, 0, 1)[np.newaxis]

print(stretched[::16, ::32])
print(gray[:2, :4].round(2))
print(centered[0, :2].round(2))
print(batch[0, :, 5, ::20].round(2))
print(np.count_nonzero(gray > 128))
