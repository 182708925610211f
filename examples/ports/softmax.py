"""A softmax, its cross-entropy loss and the gradient of that."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


logits = np.array([[2, 1, 0.1], [1000, 1001, 999], [-3, 0.5, 0.4], [0, 0, 0]], dtype=np.float32)
labels = np.array([0, 1, 1, 2])
rows = np.arange(labels.size)

probabilities = softmax(logits)
loss = -np.log(probabilities[rows, labels]).mean()
gradient = (probabilities - np.eye(3, dtype=np.float32)[labels]) / labels.size

print(probabilities.round(4))
print(gradient.round(4))
print(f"{loss:.4f} {np.mean(probabilities.argmax(axis=1) == labels)}")
