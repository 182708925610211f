// Softened gravity between all pairs of bodies, by broadcasting.

export function setUp(np) {
  const rng = np.random.default_rng(3);
  return [
    rng.normal({ size: [200, 3] }),
    rng.normal({ size: [200, 3] }).multiply(0.1),
    rng.random(200).divide(200),
  ];
}

export function run(np, [position0, velocity0, mass], step = (body) => body()) {
  const [position, velocity] = [position0.copy(), velocity0.copy()];
  const dt = 0.01;
  for (let t = 0; t < 15; t++)
    step(() => {
      const offset = position.get(null, ':', ':').subtract(position.get(':', null, ':'));
      const squaredDistance = np.sum(offset.power(2), { axis: 2 }).add(0.01);
      const weight = mass.multiply(squaredDistance.power(-1.5));
      np.add(
        velocity,
        np.sum(offset.multiply(weight.get(':', ':', null)), { axis: 1 }).multiply(dt),
        { out: velocity },
      );
      np.add(position, velocity.multiply(dt), { out: position });
    });
  return [position.toTypedArray(), 0.5 * np.sum(mass.get(':', null).multiply(velocity.power(2)))];
}
