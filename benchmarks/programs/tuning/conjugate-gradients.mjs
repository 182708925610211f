// A screened Poisson equation, solved without forming the matrix.

export function setUp(np) {
  return [np.random.default_rng(10).normal({ size: [160, 160] })];
}

function applyOperator(x) {
  const y = x.multiply(4.01);
  y.set('1:', y.get('1:').subtract(x.get(':-1')));
  y.set(':-1', y.get(':-1').subtract(x.get('1:')));
  y.set(':, 1:', y.get(':, 1:').subtract(x.get(':, :-1')));
  y.set(':, :-1', y.get(':, :-1').subtract(x.get(':, 1:')));
  return y;
}

export function run(np, [b], step = (body) => body()) {
  const x = np.zeros_like(b);
  const r = b.copy();
  let p = b.copy();
  let rho = np.sum(r.multiply(r));
  for (let t = 0; t < 150; t++)
    p = step(() => {
      const q = applyOperator(p);
      const alpha = rho / np.sum(p.multiply(q));
      np.add(x, p.multiply(alpha), { out: x });
      np.subtract(r, q.multiply(alpha), { out: r });
      const previousRho = rho;
      rho = np.sum(r.multiply(r));
      return r.add(p.multiply(rho / previousRho));
    });
  return [x.toTypedArray()];
}
