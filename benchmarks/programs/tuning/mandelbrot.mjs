// Escape counts of the Mandelbrot set, with masked complex updates.

export function setUp(np) {
  return [np.linspace(-2, 0.6, 520), np.linspace(-1.2, 1.2, 390)];
}

export function run(np, [x, y], step = (body) => body()) {
  const c = x.add(y.get(':', null).multiply(new np.Complex(0, 1)));
  const z = np.zeros_like(c);
  const counts = np.zeros(c.shape, { dtype: 'int32' });
  for (let t = 0; t < 40; t++)
    step(() => {
      const isBounded = np.abs(z).less(2);
      z.set(isBounded, z.get(isBounded).power(2).add(c.get(isBounded)));
      np.add(counts, isBounded, { out: counts });
    });
  return [counts.toTypedArray()];
}
