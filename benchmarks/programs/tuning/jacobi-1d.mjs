// A double-buffered three-point stencil on a short vector.

export function setUp(np) {
  const x = np.linspace(0, 1, 3200);
  return [np.sin(x.multiply(9)).add(x)];
}

export function run(np, [initial], step = (body) => body()) {
  const a = np.copy(initial);
  const b = np.copy(initial);
  for (let t = 0; t < 3000; t++)
    step(() => {
      b.set('1:-1', a.get(':-2').add(a.get('1:-1')).add(a.get('2:')).multiply(0.33333));
      a.set('1:-1', b.get(':-2').add(b.get('1:-1')).add(b.get('2:')).multiply(0.33333));
    });
  return [a.toTypedArray()];
}
