import * as np from 'numlane';
import { compute } from './compute.cjs';

np.savetxt('table.txt', [[1, 2]]);
np.save('array', np.loadtxt('table.txt'));
console.log(compute(np), np.load('array.npy').sum());
