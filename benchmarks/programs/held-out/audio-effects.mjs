// Tremolo, echo, soft clipping and a level meter on int16 stereo, in float32.

export const TOLERANCE = 2e-6;

export function setUp(np) {
  return [np.random.default_rng(6).integers(-20000, 20000, [960000, 2], { dtype: 'int16' })];
}

export function run(np, [pcm]) {
  const samples = pcm.astype('float32').divide(32768);
  let mono = samples.get(':, 0').add(samples.get(':, 1')).multiply(0.5);
  mono = mono.subtract(mono.mean());
  const t = np.arange(mono.size, { dtype: 'float32' }).divide(48000);
  let wet = mono.multiply(
    np
      .sin(t.multiply(2 * np.pi * 5))
      .multiply(0.3)
      .add(1),
  );
  for (const [delay, gain] of [
    [2400, 0.5],
    [7200, 0.3],
    [12000, 0.2],
  ])
    wet.set(
      np.slice(delay, null),
      wet.get(np.slice(delay, null)).add(mono.get(np.slice(-delay)).multiply(gain)),
    );
  wet = np.tanh(wet.multiply(1.5)).multiply(np.minimum(t.divide(0.5), 1));
  wet = wet.multiply(0.9).divide(np.abs(wet).max());
  const level = np
    .log10(np.sqrt(np.mean(wet.reshape(-1, 480).power(2), { axis: 1 })).add(1e-6))
    .multiply(20);
  const stereo = np.stack(
    [
      wet.multiply(0.8).add(samples.get(':, 0').multiply(0.2)),
      wet.multiply(0.8).add(samples.get(':, 1').multiply(0.2)),
    ],
    { axis: 1 },
  );
  return [stereo.toTypedArray(), level.toTypedArray()];
}
