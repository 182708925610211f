// D2Q9 flow past a cylinder.

const CX = [0, 1, 0, -1, 0, 1, -1, -1, 1];
const CY = [0, 0, 1, 0, -1, 1, 1, -1, -1];
const WEIGHTS = [4 / 9, ...Array(4).fill(1 / 9), ...Array(4).fill(1 / 36)];
const OPPOSITE = [0, 3, 4, 1, 2, 7, 8, 5, 6];

export function setUp(np) {
  const f = np.random
    .default_rng(4)
    .normal({ size: [60, 200, 9] })
    .multiply(0.01)
    .add(1);
  f.set(':, :, 1', f.get(':, :, 1').add(0.5));
  const [x, y] = np.meshgrid(np.arange(200), np.arange(60));
  return [
    f.multiply(np.array(WEIGHTS)),
    x.subtract(50).power(2).add(y.subtract(30).power(2)).less(100),
  ];
}

export function run(np, [initial, cylinder], step = (body) => body()) {
  const f = initial.copy();
  const [cx, cy] = [np.array(CX), np.array(CY)];
  for (let t = 0; t < 15; t++)
    step(() => {
      for (let i = 0; i < 9; i++)
        f.set(':', ':', i, np.roll(f.get(':', ':', i), [CY[i], CX[i]], { axis: [0, 1] }));
      const reflected = f.get(cylinder).get(':', OPPOSITE);
      const rho = np.sum(f, { axis: 2 });
      const ux = np.sum(f.multiply(cx), { axis: 2 }).divide(rho);
      const uy = np.sum(f.multiply(cy), { axis: 2 }).divide(rho);
      const equilibrium = np.zeros_like(f);
      for (let i = 0; i < 9; i++) {
        const cu = ux.multiply(CX[i]).add(uy.multiply(CY[i]));
        equilibrium.set(
          ':',
          ':',
          i,
          rho.multiply(WEIGHTS[i]).multiply(
            cu
              .multiply(3)
              .add(1)
              .add(cu.power(2).multiply(4.5))
              .subtract(ux.power(2).add(uy.power(2)).multiply(1.5)),
          ),
        );
      }
      np.add(f, equilibrium.subtract(f).divide(0.6), { out: f });
      f.set(cylinder, reflected);
    });
  return [f.toTypedArray()];
}
