// Batched inference through a three-layer classifier, in float32.

export const TOLERANCE = 5e-6;

export function setUp(np) {
  const rng = np.random.default_rng(8);
  const shapes = [[24576, 64], [64, 128], [128], [128, 64], [64], [64, 10], [10]];
  return shapes.map((shape) => rng.normal(0, 0.2, shape).astype('float32'));
}

export function run(np, [features, w1, b1, w2, b2, w3, b3], step = (body) => body()) {
  const outputs = [];
  for (let start = 0; start < features.shape[0]; start += 128)
    outputs.push(
      step(() => {
        let h = np.maximum(
          features
            .get(np.slice(start, start + 128))
            .matmul(w1)
            .add(b1),
          0,
        );
        h = h.matmul(w2).add(b2);
        h = h
          .multiply(0.5)
          .multiply(
            np.tanh(h.add(h.multiply(0.044715).multiply(h).multiply(h)).multiply(0.7978846)).add(1),
          );
        const logits = h.matmul(w3).add(b3);
        const e = np.exp(logits.subtract(logits.max({ axis: 1, keepdims: true })));
        return e.divide(e.sum({ axis: 1, keepdims: true }));
      }),
    );
  return [np.concatenate(outputs).toTypedArray()];
}
