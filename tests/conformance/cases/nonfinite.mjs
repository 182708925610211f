import { array, DTYPES, layouts, product, sweep } from '../harness/operands.mjs';

const shortSweep = () => sweep({ lengths: [0, 1, 17, 130, 2049] });

function* signedInfinities() {
  yield* shortSweep();
  for (const dtype of ['bool', 'float32']) yield [array('float64', [70]), array(dtype, [70])];
  yield* [[Infinity], [-Infinity]];
}

export default {
  isposinf: signedInfinities,
  isneginf: signedInfinities,
  *nan_to_num() {
    yield* shortSweep();
    for (const [dtype, copy] of product(DTYPES, [true, false, null])) {
      yield [array(dtype, [200]), copy, -1, 0.1, -70000];
      yield [array(dtype, [200]), { copy, nan: Infinity, posinf: NaN }];
      yield [array(dtype, [9, 20]), copy, array('float64', [20]), null, array('int8', [9, 1])];
    }
    for (const a of layouts('float32', [5, 7])) yield [a, false];
    yield [array('float64', [20]), { nan: array('float64', [3]) }];
    yield [array('float64', [20]), { nan: array('complex64', []) }];
    yield* [[NaN], [[0.5, NaN], false]];
  },
};
