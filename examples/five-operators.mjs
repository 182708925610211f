// ediff1d, split, invert, where and knn_mindistance on the times at which a timer fires.
import { setTimeout as sleep } from 'node:timers/promises';
import * as np from 'numlane';

/** @type {number[]} */
const ticks = [];
const start = performance.now();
for (const burst of [4, 3, 5]) {
  for (let i = 0; i < burst; i++) {
    ticks.push(Math.round(performance.now() - start));
    await sleep(2);
  }
  await sleep(120);
}

/** @type {(label: string, value: unknown) => void} */
const show = (label, value) => console.log(label.padEnd(52), JSON.stringify(value));

const times = new Int32Array(ticks);
show('timer ticks, in ms', ticks);

const steps = np.ediff1d(times, { to_begin: 0 });
show('ediff1d: the time since the last tick', steps);

const isPause = np.greater(steps, 80);
show('split: the bursts between pauses', np.split(times, np.flatnonzero(isPause)));
show('invert: the ticks that follow no pause', np.invert(isPause));
show('where: the steps, with pauses set to 0', np.where(isPause, 0, steps));

const points = times.length;
const distances = np.knn_mindistance(np.reshape(times, [points, 1]), [100], [200]);
show('knn_mindistance: each tick to the span 100 to 200 ms', distances);
