// ediff1d, split, invert, where, knn_mindistance, ufuncs, reductions and indexing.
import * as np from 'numlane';

const times = new Float64Array([0, 1, 2, 9, 10]);
const steps = np.ediff1d(times, { to_begin: 0 });
const [, last] = np.split(times, np.flatnonzero(np.invert(steps.less(5))));
const distance = np.knn_mindistance([0, 0], [3, 4], [5, 5]);
const total = np.sum(np.where(steps.greater(5), np.sqrt(last.get('0:1')), 0));
console.log(String(np.add.reduce([distance, total, np.mean(last)])));
