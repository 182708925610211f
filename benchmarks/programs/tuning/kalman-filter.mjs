// A constant-velocity Kalman filter with four states.

export function setUp(np) {
  return [np.cumsum(np.random.default_rng(20).normal(0.1, 1, [1500, 2]), { axis: 0 })];
}

export function run(np, [measurements], step = (body) => body()) {
  const f = np.eye(4).add(np.eye(4, { k: 2 }).multiply(0.1));
  const h = np.eye(2, 4);
  const [q, r] = [np.eye(4).multiply(0.01), np.eye(2).multiply(0.5)];
  let [x, p] = [np.zeros(4), np.eye(4)];
  const track = np.zeros([measurements.shape[0], 4]);
  for (let t = 0; t < measurements.shape[0]; t++)
    step(() => {
      x = f.matmul(x);
      p = f.matmul(p).matmul(f.T).add(q);
      const gain = p.matmul(h.T).matmul(np.linalg.inv(h.matmul(p).matmul(h.T).add(r)));
      x = x.add(gain.matmul(measurements.get(t).subtract(h.matmul(x))));
      p = np.eye(4).subtract(gain.matmul(h)).matmul(p);
      track.set(t, x);
      return [x, p];
    });
  return [track.toTypedArray(), p.toTypedArray()];
}
