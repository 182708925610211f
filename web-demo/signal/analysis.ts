// The page shows the body of this function.
import * as np from 'numlane';

export function analyze(time: np.NDArray, values: np.NDArray, gap: number) {
  const differences = np.ediff1d(values, { to_begin: 0 });
  const steps = np.ediff1d(time);
  const cuts = np.flatnonzero(steps.greater(gap * np.median(steps))).add(1);
  const segments = np.split(values, cuts);
  const [counts, edges] = np.histogram(values, 40);

  const uniformTimes = np.linspace(time.get(0), time.get(-1), time.size);
  const centered = np.interp(uniformTimes, time, values.subtract(values.mean()));
  const amplitudes = np.fft
    .rfft(centered)
    .abs()
    .divide(time.size / 2);
  const frequencies = np.fft.rfftfreq(time.size, np.ptp(time) / (time.size - 1));
  return { differences, cuts, segments, counts, edges, amplitudes, frequencies };
}
