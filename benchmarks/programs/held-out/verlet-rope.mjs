// A damped rope of springs under gravity, by position Verlet.

export function setUp(np) {
  const s = np.linspace(0, 1, 300);
  return [np.stack([s, np.sin(s.multiply(np.pi)).multiply(-0.05)], { axis: 1 })];
}

export function run(np, [initial], step = (body) => body()) {
  let [position, previous] = [initial, initial];
  const gravity = np.array([0, -9.81]);
  const [dt, restLength] = [1e-4, 0.003];
  for (let t = 0; t < 1000; t++)
    [position, previous] = step(() => {
      const segment = position.get('1:').subtract(position.get(':-1'));
      const length = np.sqrt(np.sum(segment.power(2), { axis: 1, keepdims: true }));
      const tension = length.subtract(restLength).multiply(1e6).multiply(segment).divide(length);
      const acceleration = np.zeros_like(position);
      acceleration.set('1:-1', tension.get('1:').subtract(tension.get(':-1')).add(gravity));
      return [
        position
          .add(position.subtract(previous).multiply(0.999))
          .add(acceleration.multiply(dt ** 2)),
        position,
      ];
    });
  return [position.toTypedArray()];
}
