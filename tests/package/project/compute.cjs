// What each runtime computes: a little of the engine, the libraries inside it, and the files.
exports.compute = (np) => {
  const a = np.load(
    np.savez_compressed(null, {
      a: np.array([
        [2, 0],
        [0, 4],
      ]),
    }),
  ).a;
  const draw = np.random.default_rng(1).integers(100);
  const unseeded = np.random.default_rng().random() < 1;
  return [
    np.linalg.inv(a).sum(),
    np.fft.rfft(a).real.max(),
    draw,
    unseeded,
    String(np.sort(Int8Array.of(3, -1))),
  ].join();
};
exports.EXPECTED = '0.75,4,47,true,[-1  3]';
