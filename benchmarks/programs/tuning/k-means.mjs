// Lloyd's algorithm, with distances by broadcasting and means by masks.

export function setUp(np) {
  const rng = np.random.default_rng(11);
  const centers = rng.normal(0, 2, [10, 8]);
  return [centers.get(rng.integers(0, 10, 5000)).add(rng.normal({ size: [5000, 8] }))];
}

export function run(np, [points], step = (body) => body()) {
  const centers = points.get(':10').copy();
  let labels;
  for (let t = 0; t < 12; t++)
    step(() => {
      const distances = np.sum(
        points
          .get(':', null, ':')
          .subtract(centers.get(null, ':', ':'))
          .power(2),
        { axis: 2 },
      );
      labels = np.argmin(distances, { axis: 1 });
      for (let k = 0; k < 10; k++) centers.set(k, points.get(labels.equal(k)).mean({ axis: 0 }));
      return labels;
    });
  return [centers.toTypedArray(), labels.toTypedArray()];
}
