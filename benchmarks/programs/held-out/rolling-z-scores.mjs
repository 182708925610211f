// Rolling z-scores of log returns, and the outliers of each series.

export function setUp(np) {
  const returns = np.random.default_rng(16).normal(0, 0.01, [2500, 200]);
  return [np.exp(np.cumsum(returns, { axis: 0 })).multiply(100)];
}

export function run(np, [prices], step = (body) => body()) {
  const returns = np.diff(np.log(prices), { axis: 0 });
  const sums = np.cumsum(returns, { axis: 0 });
  const squares = np.cumsum(returns.power(2), { axis: 0 });
  const results = [];
  for (const window of [10, 20, 40, 60, 120, 250])
    step(() => {
      const [late, early] = [np.slice(window, null), np.slice(-window)];
      const mean = sums.get(late).subtract(sums.get(early)).divide(window);
      const variance = squares
        .get(late)
        .subtract(squares.get(early))
        .divide(window)
        .subtract(mean.power(2));
      const z = returns
        .get(late)
        .subtract(mean)
        .divide(np.sqrt(np.maximum(variance, 1e-12)));
      const outlierCounts = np.sum(np.abs(z).greater(2.5), { axis: 0 });
      results.push(outlierCounts.toTypedArray(), np.clip(z, -3, 3).std({ axis: 1 }).toTypedArray());
    });
  return results;
}
