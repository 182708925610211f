// Regularized logistic regression by full-batch gradient descent.

export function setUp(np) {
  const rng = np.random.default_rng(12);
  const x = rng.normal({ size: [4000, 20] });
  return [
    x,
    x
      .matmul(rng.normal({ size: 20 }))
      .add(rng.normal({ size: 4000 }))
      .greater(0)
      .astype('float64'),
  ];
}

export function run(np, [x, y], step = (body) => body()) {
  const w = np.zeros(20);
  let bias = 0;
  const losses = [];
  for (let t = 0; t < 250; t++)
    step(() => {
      const p = np.divide(1, np.exp(x.matmul(w).add(bias).negative()).add(1));
      losses.push(
        -np.mean(
          y
            .multiply(np.log(p.add(1e-9)))
            .add(np.subtract(1, y).multiply(np.log(np.subtract(1, p).add(1e-9)))),
        ),
      );
      const error = p.subtract(y);
      np.subtract(w, x.T.matmul(error).divide(y.size).add(w.multiply(0.01)).multiply(0.2), {
        out: w,
      });
      bias -= 0.2 * error.mean();
    });
  return [w.toTypedArray(), Float64Array.from(losses)];
}
