// Reaction and diffusion on a periodic grid, by np.roll.

export function setUp(np) {
  const rng = np.random.default_rng(2);
  const u = np.subtract(1, rng.random([200, 200]).multiply(0.02));
  const v = rng.random([200, 200]).multiply(0.02);
  u.set('80:120, 80:120', 0.5);
  v.set('80:120, 80:120', 0.25);
  return [u, v];
}

const computeLaplacian = (np, z) =>
  np
    .roll(z, 1, 0)
    .add(np.roll(z, -1, 0))
    .add(np.roll(z, 1, 1))
    .add(np.roll(z, -1, 1))
    .subtract(z.multiply(4));

export function run(np, [u0, v0], step = (body) => body()) {
  const [u, v] = [u0.copy(), v0.copy()];
  const [feed, kill] = [0.035, 0.065];
  for (let t = 0; t < 80; t++)
    step(() => {
      const reaction = u.multiply(v.power(2));
      np.add(
        u,
        computeLaplacian(np, u)
          .multiply(0.16)
          .subtract(reaction)
          .add(np.subtract(1, u).multiply(feed)),
        { out: u },
      );
      np.add(
        v,
        computeLaplacian(np, v)
          .multiply(0.08)
          .add(reaction)
          .subtract(v.multiply(feed + kill)),
        { out: v },
      );
    });
  return [u.toTypedArray(), v.toTypedArray()];
}
