// Contrast, blur and a Sobel edge overlay on a uint8 RGB frame, in float32.

export function setUp(np) {
  return [np.random.default_rng(5).integers(0, 256, [720, 1280, 3], { dtype: 'uint8' })];
}

export function run(np, [image]) {
  let rgb = image.astype('float32').divide(255);
  rgb = np.clip(rgb.subtract(0.5).multiply(1.2).add(0.5), 0, 1);
  const gray = rgb
    .get(':, :, 0')
    .multiply(0.299)
    .add(rgb.get(':, :, 1').multiply(0.587))
    .add(rgb.get(':, :, 2').multiply(0.114));
  let p = np.pad(gray, 2, { mode: 'edge' });
  p = p.get(':-2').add(p.get('1:-1').multiply(2)).add(p.get('2:')).divide(4);
  p = p.get(':, :-2').add(p.get(':, 1:-1').multiply(2)).add(p.get(':, 2:')).divide(4);
  const dx = p.get(':, 2:').subtract(p.get(':, :-2'));
  const dy = p.get('2:').subtract(p.get(':-2'));
  const gx = dx.get(':-2').add(dx.get('1:-1').multiply(2)).add(dx.get('2:'));
  const gy = dy.get(':, :-2').add(dy.get(':, 1:-1').multiply(2)).add(dy.get(':, 2:'));
  const magnitude = np.sqrt(gx.power(2).add(gy.power(2)));
  const isEdge = magnitude.greater(0.5 * magnitude.max());
  const output = np
    .where(isEdge.get(':', ':', null), 1, rgb)
    .multiply(255)
    .astype('uint8');
  return [output.toTypedArray(), isEdge.sum()];
}
