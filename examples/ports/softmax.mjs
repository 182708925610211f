// A softmax, its cross-entropy loss and the gradient of that.
import * as np from 'numlane';

/** @param {np.NDArray} logits */
function softmax(logits) {
  const powers = np.exp(logits.subtract(logits.max({ axis: -1, keepdims: true })));
  return powers.divide(powers.sum({ axis: -1, keepdims: true }));
}

const logits = np.array(
  [
    [2, 1, 0.1],
    [1000, 1001, 999],
    [-3, 0.5, 0.4],
    [0, 0, 0],
  ],
  { dtype: np.float32 },
);
const labels = np.array([0, 1, 1, 2], np.int64);
const rows = np.arange(labels.size);

const probabilities = softmax(logits);
const loss = -np.log(probabilities.get(rows, labels)).mean();
const gradient = probabilities
  .subtract(np.eye(3, { dtype: np.float32 }).get(labels))
  .divide(labels.size);

console.log(`${probabilities.round(4)}`);
console.log(`${gradient.round(4)}`);
console.log(`${loss.toFixed(4)} ${np.mean(probabilities.argmax({ axis: 1 }).equal(labels))}`);
