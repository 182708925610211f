// Maxwell's equations on a staggered grid, with a point source and absorbing edges.

export function setUp(np) {
  const y = np.linspace(-1, 1, 300).get(':', null);
  const x = np.linspace(-1, 1, 360).get(null, ':');
  const permittivity = np.where(x.subtract(0.1).power(2).add(y.power(2)).less(0.01), 4, 1);
  return [permittivity, np.exp(x.power(8).add(y.power(8)).multiply(-0.1))];
}

export function run(np, [permittivity, damping], step = (body) => body()) {
  const ez = np.zeros([300, 360]);
  const hx = np.zeros([300, 359]);
  const hy = np.zeros([299, 360]);
  for (let t = 0; t < 40; t++)
    step(() => {
      np.subtract(hx, ez.get(':, 1:').subtract(ez.get(':, :-1')).multiply(0.5), { out: hx });
      np.add(hy, ez.get('1:').subtract(ez.get(':-1')).multiply(0.5), { out: hy });
      const curl = hy
        .get('1:, 1:-1')
        .subtract(hy.get(':-1, 1:-1'))
        .subtract(hx.get('1:-1, 1:').subtract(hx.get('1:-1, :-1')));
      ez.set(
        '1:-1, 1:-1',
        ez.get('1:-1, 1:-1').add(curl.multiply(0.5).divide(permittivity.get('1:-1, 1:-1'))),
      );
      ez.set(150, 175, ez.get(150, 175) + Math.sin(0.3 * t));
      np.multiply(ez, damping, { out: ez });
    });
  return [ez.toTypedArray(), np.sum(permittivity.multiply(ez.power(2)))];
}
