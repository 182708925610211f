import * as np from 'numlane';
import { array, COMPLEXES, product, sweep } from '../harness/operands.mjs';

const arrays = () => sweep({ values: 'small', lengths: [0, 1, 37] });

function* arraysAndNumbers() {
  yield* arrays();
  yield* [[0.5], [new np.Complex(1, -2)], [[0.5, 2]]];
}

export default {
  real: arraysAndNumbers,
  imag: arraysAndNumbers,
  iscomplex: arraysAndNumbers,
  isreal: arraysAndNumbers,
  iscomplexobj: arraysAndNumbers,
  isrealobj: arraysAndNumbers,
  real_if_close: {
    needsValues: true,
    *cases() {
      yield* arrays();
      for (const [dtype, high, tol] of product(COMPLEXES, [1e-15, 1e-6, 0.4], [100, 2, 1, 1e-5]))
        yield [array(dtype, [5, 7], { low: -high, high }), tol];
    },
  },
};
