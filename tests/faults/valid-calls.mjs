// A valid call of every function, for the fault tests to start from.

import { createTypedArray } from '../support/inputs.mjs';
import { np } from '../support/internals.mjs';
import { buildTypicalCalls } from '../support/typical-calls.mjs';

const getFunction = (name) => name.split('.').reduce((owner, part) => owner[part], np);

const makeMatrix = () => np.arange(12).reshape(4, 3).astype('float64').sin();
const makeCsvBytes = () => new TextEncoder().encode('1,2\n3,4\n');
const makeTree = () => new np.spatial.KDTree(makeMatrix());
const makeRng = () => np.random.default_rng(1);
const makeMethodCall = (makeReceiver, name, args) => [
  (...values) => makeReceiver()[name](...values),
  args,
];

/** By name, a function and a factory for its arguments. */
export const CALLS = {
  load: [np.load, () => [np.savez_compressed(null, makeMatrix())]],
  ...Object.fromEntries(
    Object.entries({
      loadtxt: () => [makeCsvBytes()],
      genfromtxt: () => [makeCsvBytes()],
      spec: () => [[2, 3], 'int8'],
      save: () => [null, makeMatrix()],
      savez: () => [null, makeMatrix()],
      savez_compressed: () => [null, makeMatrix()],
      savetxt: () => [null, makeMatrix()],
      'spatial.cdist': () => [makeMatrix(), makeMatrix()],
      'spatial.pdist': () => [makeMatrix()],
      'spatial.squareform': () => [np.ones([6])],
      'spatial.knn': () => [makeMatrix(), makeMatrix(), 2],
    }).map(([name, args]) => [name, [getFunction(name), args]]),
  ),
  KDTree: [(...args) => new np.spatial.KDTree(...args), () => [makeMatrix(), 2]],
  'KDTree.frombytes': [np.spatial.KDTree.frombytes, () => [makeTree().tobytes()]],
  'KDTree.query': makeMethodCall(makeTree, 'query', () => [makeMatrix(), 2, 0, 2, 9]),
  'KDTree.query_ball_point': makeMethodCall(makeTree, 'query_ball_point', () => [
    makeMatrix(),
    1,
    2,
    0,
  ]),
  'KDTree.query_box': makeMethodCall(makeTree, 'query_box', () => [
    [0, 0, 0],
    [1, 1, 1],
  ]),
  'KDTree.query_pairs': makeMethodCall(makeTree, 'query_pairs', () => [1, 2, 0]),
  'KDTree.query_ball_tree': makeMethodCall(makeTree, 'query_ball_tree', () => [makeTree(), 1, 2]),
  'KDTree.count_neighbors': makeMethodCall(makeTree, 'count_neighbors', () => [
    makeTree(),
    [1, 2],
    2,
  ]),
  fuse: [
    (...args) => np.fuse((a, k) => np.sum(np.abs(np.add(np.multiply(a, k), a))))(...args),
    () => [makeMatrix(), 2],
  ],
};

for (const [name, args] of Object.entries({
  get: () => [[0, 1], '::-1'],
  set: () => [[0, 1], ':', 5],
  item: () => [1, 2],
  view: () => ['int32'],
  fill: () => [1],
  reshape: () => [2, 6],
  transpose: () => [1, 0],
  sort: () => [0],
  partition: () => [1, 0],
}))
  CALLS[`NDArray.${name}`] = makeMethodCall(makeMatrix, name, args);

for (const [name, args] of Object.entries({
  random: [4, 'float32'],
  integers: [0, 9, 4, 'int8', true],
  uniform: [0, 1, 4],
  normal: [0, 1, 4],
  standard_normal: [4],
  exponential: [2, 4],
  gamma: [2, 1, 4],
  beta: [0.5, 2, 4],
  chisquare: [2, 4],
  lognormal: [0, 1, 4],
  binomial: [900, 0.4, 4],
  poisson: [30, 4],
  geometric: [0.2, 4],
  multinomial: [5, [0.5, 0.5], 4],
  dirichlet: [[1, 2], 4],
  multivariate_normal: [[0], [[1]], 4],
  choice: [3, 2, false, [0.5, 0.25, 0.25]],
  permutation: [5],
  bytes: [5],
  spawn: [2],
}))
  CALLS[`Generator.${name}`] = makeMethodCall(makeRng, name, () => structuredClone(args));

const isCovered = (name) =>
  name in CALLS || /^(?!linalg)\w+\.(reduce|accumulate|outer|at$)/.test(name);

for (const [name, { inputs, js, setUp }] of Object.entries(buildTypicalCalls(np, isCovered))) {
  const evaluate = (expression, values) =>
    new Function('np', 'a', 'b', 'c', `return ${expression}`)(np, ...values);
  CALLS[name] = [
    getFunction(name),
    () => {
      const values = inputs(121, 'float64').map((input, i) =>
        input?.dtype
          ? np.array(createTypedArray(input, i + 1), input.dtype).reshape(input.shape)
          : input,
      );
      if (setUp) values[0] = evaluate(setUp, values);
      return evaluate(`[${js.slice(js.indexOf('(') + 1, -1)}]`, values);
    },
  ];
}
