// Prices of European options, with a polynomial for the normal distribution.

export function setUp(np) {
  const rng = np.random.default_rng(13);
  return [rng.uniform(10, 50, 400000), rng.uniform(10, 50, 400000), rng.uniform(0.25, 2, 400000)];
}

function computeNormalCdf(np, d) {
  const k = np.divide(1, np.abs(d).multiply(0.2316419).add(1));
  const series = k.multiply(
    k
      .multiply(
        k
          .multiply(k.multiply(k.multiply(1.330274429).add(-1.821255978)).add(1.781477937))
          .add(-0.356563782),
      )
      .add(0.31938153),
  );
  const tail = np
    .exp(d.power(2).multiply(-0.5))
    .divide(Math.sqrt(2 * np.pi))
    .multiply(series);
  return np.where(d.greater(0), np.subtract(1, tail), tail);
}

export function run(np, [spot, strike, years]) {
  const [rate, sigma] = [0.02, 0.3];
  const d1 = np
    .log(spot.divide(strike))
    .add(years.multiply(rate + 0.5 * sigma ** 2))
    .divide(np.sqrt(years).multiply(sigma));
  const d2 = d1.subtract(np.sqrt(years).multiply(sigma));
  const discounted = strike.multiply(np.exp(years.multiply(-rate)));
  const call = spot
    .multiply(computeNormalCdf(np, d1))
    .subtract(discounted.multiply(computeNormalCdf(np, d2)));
  const put = call.subtract(spot).add(discounted);
  return [call.toTypedArray(), put.toTypedArray()];
}
