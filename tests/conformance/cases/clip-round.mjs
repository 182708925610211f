import { array, DTYPES, FLOATS, floats, layouts, product, sweep } from '../harness/operands.mjs';

const BOUNDS = [
  [1, 100],
  [-300, 70000],
  [-1, 5],
  [300, 400],
  [5, -300],
  [3, 1],
  [0.5, 2.5],
  [NaN, 1],
  [0, NaN],
  [null, 2],
  [2, null],
  [null, null],
  [-(2n ** 70n), 2n ** 70n],
];

function* clipCases() {
  for (const [dtype, bounds] of product(DTYPES, BOUNDS)) yield [array(dtype, [37]), ...bounds];
  const a = () => array('float64', [3, 20]);
  for (const dtype of FLOATS) yield [array(dtype, [200]), floats(-0), floats(0)];
  for (const [dtype, casting] of product(['int64', 'float32'], ['no', 'same_kind', 'unsafe'])) {
    yield [array('float64', [9], 'small'), -1, 2, { out: array(dtype, [9]), casting }];
    yield [array('float64', [9], 'small'), -1, 2, { dtype, casting }];
  }
  for (const out of layouts('float64', [3, 20])) yield [a(), -1, 1, out];
  for (const order of ['C', 'F', 'A', 'K']) yield [a().transpose(), -1, 1, { order }];
  yield [a(), -1, 1, { out: a(), where: array('bool', [20]) }];
  yield [a(), array('int8', [20]), array('float32', [2, 3, 1])];
  yield [a(), array('int8', [7]), 1];
  yield [a(), { min: 0.5 }];
  yield [a(), { max: 0.5 }];
  yield [a(), { min: -1, max: 1 }];
  yield [a(), 1];
  yield [a()];
}

function* roundCases() {
  for (const [dtype, decimals] of product(DTYPES, [0, 1, 3, 12, 25, 400, -1, -2, 2 ** 40]))
    yield [array(dtype, [70], /int/.test(dtype) ? { low: -120, high: 120 } : 'edges'), decimals];
  for (const [dtype, other, decimals] of product(
    ['int16', 'float32', 'complex64'],
    ['int16', 'float32', 'float64', 'complex128'],
    [0, 1, -1],
  )) {
    yield [array(dtype, [9], { low: -100, high: 100 }), decimals, array(other, [9])];
  }
  for (const a of layouts('float64', [5, 7])) yield [a, 2];
  yield [array('float64', [4]), 1, array('float64', [5])];
  yield [array('float64', [4]), 0.5];
  yield [2.567, 2];
}

export default {
  *clip() {
    yield* sweep({ count: 3 });
    yield* clipCases();
    yield [array('float64', [3]), 0, 1, { min: 0 }];
    yield [2.5, 0, 1];
  },
  'NDArray.clip': clipCases,
  *round() {
    yield* sweep({ lengths: [0, 1, 17, 1025] });
    yield* roundCases();
  },
  'NDArray.round': () => product(layouts('float32', [5, 7]), [0, 1, -1]),
  'NDArray.conj': () => layouts('complex64', [5, 7]).map((a) => [a]),
};
