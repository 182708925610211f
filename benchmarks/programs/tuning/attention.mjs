// Layers of layer norm and causal multi-head attention, in float32.

export const TOLERANCE = 5e-6;

export function setUp(np) {
  const rng = np.random.default_rng(7);
  return [
    rng.normal({ size: [384, 64] }).astype('float32'),
    rng.normal(0, 0.1, [6, 4, 64, 64]).astype('float32'),
  ];
}

const splitHeads = (x) => x.reshape(384, 4, 16).transpose(1, 0, 2);

export function run(np, [tokens, layers], step = (body) => body()) {
  let x = tokens;
  const mask = np.tri(384, { dtype: 'bool' });
  for (const [wq, wk, wv, wo] of layers)
    x = step(() => {
      const h = x
        .subtract(x.mean({ axis: -1, keepdims: true }))
        .divide(np.sqrt(x.var({ axis: -1, keepdims: true }).add(1e-5)));
      const [q, k, v] = [
        splitHeads(h.matmul(wq)),
        splitHeads(h.matmul(wk)),
        splitHeads(h.matmul(wv)),
      ];
      const scores = np.where(mask, q.matmul(k.transpose(0, 2, 1)).divide(4), -np.inf);
      let weights = np.exp(scores.subtract(scores.max({ axis: -1, keepdims: true })));
      weights = weights.divide(weights.sum({ axis: -1, keepdims: true }));
      return x.add(weights.matmul(v).transpose(1, 0, 2).reshape(384, 64).matmul(wo));
    });
  return [x.toTypedArray()];
}
