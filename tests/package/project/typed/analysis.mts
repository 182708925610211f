import * as np from 'numlane';

const table = np.loadtxt('readings.csv', { usecols: [0, 2] });
export const total: number = np.sum(table);
export const means: np.NDArray = np.mean(table, 0);
export const scaled: np.NDArray = table.subtract(means).divide(table.std({ axis: 0, ddof: 1 }));
export const isClean: boolean = np.all(np.isfinite(scaled));
export const middle: number = np.median(table.get(':', 1));
export const [counts, edges] = np.histogram(table, { bins: 'auto' });
export const { S } = np.linalg.svd(np.cov(table.T));
export const peak: number = np.fft.rfft(table.get(':', 1)).abs().argmax();
export const noise: np.NDArray = np.random.default_rng(1).normal(0, 1, [3]);
export const root: number = np.sqrt(2) + np.sqrt(table.get(0, 0));
for (const row of table) np.exp(row).sum();

const blend = np.fuse((a: np.NDArray, b: np.NDArray, k: number) => a.multiply(k).add(b));
export const blended: np.NDArray = blend(table, new Float64Array(2), 0.5);
export const energy: number = np.fuse((a, b) => a.subtract(b).square().sum())(table, means);

// @ts-expect-error: a misspelled keyword
np.sum(table, { axes: 0 });
// @ts-expect-error: along an axis the sum is an array
export const wrong: number = np.sum(table, 0);
// @ts-expect-error: no such mode
np.pad(table, 1, 'mirror');
