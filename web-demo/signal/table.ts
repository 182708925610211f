// Tables of float64, with a row for each sample.
import * as np from 'numlane';

export function createSampleTable(): np.NDArray {
  const ticks = np.arange(1400);
  const time = ticks.get(ticks.remainder(500).less(430)).divide(100);
  const wave = (hertz: number): np.NDArray => np.sin(time.multiply(2 * np.pi * hertz));
  const noise = np.random.default_rng(1).normal(0, 0.12, [time.size]);
  return np.column_stack([time, wave(0.7).add(wave(9).multiply(0.35)).add(noise)]);
}

export async function readTable(file: File): Promise<np.NDArray> {
  const bytes = await file.arrayBuffer();
  const loaded: np.NDArray = /\.npy$/i.test(file.name) ? np.load(bytes) : np.genfromtxt(bytes);
  if (loaded.ndim > 2 || np.iscomplexobj(loaded))
    throw new TypeError(
      `it holds ${loaded.dtype} of shape [${loaded.shape}], and not a table of real numbers`,
    );
  if (np.count_nonzero(np.isfinite(loaded)) < 2)
    throw new TypeError('it holds fewer than two numbers');
  return (loaded.ndim === 2 ? loaded : loaded.reshape(-1, 1)).astype('float64');
}

/** The columns that hold any number. */
export const findNumericColumns = (table: np.NDArray): number[] =>
  np.flatnonzero(np.isfinite(table).any(0)).tolist();

/** The rows that have both, in order of time. With no column for the time, it is the row's number. */
export function extractSamples(
  table: np.NDArray,
  timeColumn: number | null,
  valueColumn: number,
): [np.NDArray, np.NDArray] {
  const values: np.NDArray = table.get(':', valueColumn);
  const time: np.NDArray =
    timeColumn === null ? np.arange(values.size).astype('float64') : table.get(':', timeColumn);
  const rows = np.flatnonzero(np.isfinite(time).logical_and(np.isfinite(values)));
  if (rows.size < 2 || np.ptp(time.get(rows)) === 0)
    throw new RangeError('these columns need two samples at different times');
  const order = rows.get(np.argsort(time.get(rows)));
  return [time.get(order), values.get(order)];
}
