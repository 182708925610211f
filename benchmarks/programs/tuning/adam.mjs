// Adam on a robust denoising loss with 100,000 parameters.

export function setUp(np) {
  const noise = np.random.default_rng(9).normal(0, 0.3, 100000);
  return [np.sin(np.linspace(0, 60, 100000)).add(noise)];
}

export function run(np, [observed], step = (body) => body()) {
  const x = np.zeros_like(observed);
  let [m, v] = [np.zeros_like(observed), np.zeros_like(observed)];
  const losses = [];
  for (let t = 1; t < 26; t++)
    step(() => {
      const residual = x.subtract(observed);
      const distance = np.sqrt(residual.power(2).add(1));
      const jump = np.diff(x);
      losses.push(np.sum(distance.subtract(1)) + np.sum(jump.power(2)));
      const gradient = residual.divide(distance);
      gradient.set('1:', gradient.get('1:').add(jump.multiply(2)));
      gradient.set(':-1', gradient.get(':-1').subtract(jump.multiply(2)));
      m = m.multiply(0.9).add(gradient.multiply(0.1));
      v = v.multiply(0.999).add(gradient.power(2).multiply(0.001));
      np.subtract(
        x,
        m
          .divide(1 - 0.9 ** t)
          .multiply(0.02)
          .divide(np.sqrt(v.divide(1 - 0.999 ** t)).add(1e-8)),
        { out: x },
      );
      return [m, v];
    });
  return [x.toTypedArray(), Float64Array.from(losses)];
}
