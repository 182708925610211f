import * as np from 'numlane';

const t = new Float64Array([0, 1, 2, 9, 10]);
const steps = np.ediff1d(t, { to_begin: 0 });
export const runs: np.NDArray[] = np.split(t, np.flatnonzero(np.greater(steps, 5)));
export const cleaned: number[] = np.where(steps.greater(5), NaN, steps).tolist();
export const [rows]: np.NDArray[] = np.where(steps);
export const distance: number = np.knn_mindistance([4, 5], [0, 0], [1, 1], { p: 1 });
export const kept: np.NDArray = np.scope(() => steps.get('1:').invert());

// @ts-expect-error: a misspelled keyword
np.ediff1d(t, { to_start: 0 });
// @ts-expect-error: a missing argument
np.split(t);
