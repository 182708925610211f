// Fills the gaps of an irregular series, averages it by the minute, and smooths that.
import * as np from 'numlane';

const seconds = np.cumsum(np.arange(120).mod(7).add(1));
const readings = np.sin(seconds.divide(50)).multiply(3).add(20);
readings.set('5::11', np.nan);

const lastGood = np.maximum.accumulate(np.where(np.isnan(readings), 0, np.arange(readings.size)));
const filled = readings.get(lastGood);

const minutes = seconds.floor_divide(60);
const starts = np.flatnonzero(np.diff(minutes, { prepend: -1 }));
const counts = np.diff(np.append(starts, minutes.size));
const means = np.add.reduceat(filled, starts).divide(counts);
const windows = np.lib.stride_tricks.sliding_window_view(np.pad(means, 1, { mode: 'edge' }), 3);

console.log(`${counts}`);
console.log(`${means.round(3)}`);
console.log(`${windows.mean({ axis: 1 }).round(3)}`);
console.log(`${np.nanmax(readings.get(':110').reshape(-1, 22), { axis: 1 }).round(3)}`);
