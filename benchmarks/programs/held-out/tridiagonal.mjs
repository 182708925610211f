// Implicit diffusion steps, each solved by the Thomas algorithm.

export function setUp(np) {
  const x = np.linspace(0, 1, 500);
  return [
    np.exp(x.subtract(0.4).power(2).multiply(-100)),
    np.sin(x.multiply(7)).multiply(0.5).add(1),
  ];
}

export function run(np, [initial, diffusivity], step = (body) => body()) {
  const u = np.copy(initial);
  const n = u.size;
  const offDiagonal = diffusivity.negative();
  for (let t = 0; t < 60; t++)
    step(() => {
      const diagonal = diffusivity.multiply(2).add(1);
      const d = u.copy();
      for (let i = 1; i < n; i++) {
        const factor = offDiagonal.get(i) / diagonal.get(i - 1);
        diagonal.set(i, diagonal.get(i) - factor * offDiagonal.get(i - 1));
        d.set(i, d.get(i) - factor * d.get(i - 1));
      }
      u.set(-1, d.get(-1) / diagonal.get(-1));
      for (let i = n - 2; i >= 0; i--)
        u.set(i, (d.get(i) - offDiagonal.get(i) * u.get(i + 1)) / diagonal.get(i));
    });
  return [u.toTypedArray()];
}
