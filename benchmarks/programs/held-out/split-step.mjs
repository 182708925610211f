// A wave packet in a harmonic trap, by the split-step Fourier method.

export function setUp(np) {
  const x = np.linspace(-20, 20, 4096, { endpoint: false });
  return [x, np.fft.fftfreq(4096, 40 / 4096).multiply(2 * np.pi)];
}

export function run(np, [x, k], step = (body) => body()) {
  const dt = 0.002;
  let psi = np.exp(
    x
      .subtract(1)
      .power(2)
      .multiply(-0.5)
      .add(x.multiply(new np.Complex(0, 2))),
  );
  const potential = x.power(2).multiply(0.5);
  const kinetic = np.exp(k.power(2).multiply(new np.Complex(0, -0.5 * dt)));
  for (let t = 0; t < 150; t++)
    psi = step(() => {
      psi = psi.multiply(
        np.exp(potential.add(np.abs(psi).power(2)).multiply(new np.Complex(0, -dt))),
      );
      return np.fft.ifft(kinetic.multiply(np.fft.fft(psi)));
    });
  return [psi.toTypedArray()];
}
